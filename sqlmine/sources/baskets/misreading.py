"""Signs that the baskets were not read as the user meant."""

import re

from sqlmine.engines.queries import inline
from sqlmine.engines.workspace import Workspace
from sqlmine.sources.baskets.coding import Baskets
from sqlmine.sources.baskets.lookups import item_column
from sqlmine.sources.columns import binary_text

_SEPARATOR = "[,;|\t]"


def signs_of_a_misreading(workspace: Workspace, baskets: Baskets) -> list[str]:
    """Whatever the threshold, such baskets could hold no pair."""
    lines = baskets.lines
    if lines.has_empty_baskets and lines.has_one_column:
        return [
            "The baskets have one column, so each holds at most one item. If a file was misread, pass `delimiter`; "
            "if that column holds several items, pass it as `item`, with `split`."
        ]
    if lines.has_empty_baskets or baskets.gathered.all_lines > 2 * baskets.count:
        return []
    template = (
        "SELECT SUM(all_lines), MIN(CASE WHEN REGEXP_MATCHES($text, $separator) THEN $text END)"
        " FROM $items AS i WHERE item IS NOT NULL"
    )
    text = binary_text(item_column(workspace, baskets.items))
    total, example = workspace.fetch_row(
        inline("misreading", template, text=text, separator=_SEPARATOR, items=baskets.items)
    )
    if total != baskets.count:
        return []
    found = re.search(_SEPARATOR, example or "")
    causes = [f"if {example[:60]!r} is several items, pass `split={found[0]!r}`"] if found else []
    causes += ["if a cell holds several items, pass what parts them as `split`"] * (not found)
    causes += ["check that `basket` names what the lines of a basket share, such as an order"] * bool(
        lines.basket
    )
    advice = "; or else ".join(causes)
    return [f"Every basket has one item. {advice[0].upper()}{advice[1:]}."]
