"""Signs that the baskets were not read as the user meant."""

import re

from sqlmine.engines.queries import query
from sqlmine.engines.workspace import Workspace
from sqlmine.sources.baskets.coding import Baskets
from sqlmine.sources.baskets.lookups import item_column
from sqlmine.sources.columns import binary_text
from sqlmine.sources.files.layout import MARKS


def signs_of_a_misreading(workspace: Workspace, baskets: Baskets) -> list[str]:
    """Such baskets hold few pairs or none, whatever the threshold."""
    lines = baskets.lines
    if lines.has_empty_baskets and lines.has_one_column:
        return [
            "The baskets have one column, so each holds at most one item. If a file was misread, pass `delimiter`; "
            "if that column holds several items, pass it as `item`, with `split`."
        ]
    if lines.has_empty_baskets or baskets.gathered.all_lines > 2 * baskets.count:
        return []
    text = binary_text(item_column(workspace, baskets.items))
    asked = query("sources/baskets/find_packed_items", text=text, separator=MARKS, items=baskets.items)
    total, packed, example = workspace.fetch_row(asked)
    found, causes = re.search(MARKS, example or ""), []
    if lines.may_split and found:
        causes.append(f" If {example[:60]!r} is several items, pass `split={found[0]!r}`.")
    elif lines.may_split:
        causes.append(" If a cell holds several items, pass what parts them as `split`.")
    if total != baskets.count:
        is_packed = lines.may_split and found and 2 * packed > total
        return [f"Most items hold a separator.{causes[0]}"] if is_packed else []
    if lines.basket:
        causes.append(" Check that `basket` names what the lines of a basket share, such as an order.")
    return ["".join(["Every basket has one item.", *causes])]
