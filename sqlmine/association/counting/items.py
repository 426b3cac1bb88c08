"""Level 1: count the items."""

from sqlmine.association.search import Search
from sqlmine.engines.expressions import column
from sqlmine.engines.queries import Query, inline, query
from sqlmine.engines.types import schema
from sqlmine.engines.workspace import Workspace
from sqlmine.sources.baskets.coding import Baskets
from sqlmine.sources.baskets.gathering import Gathered


def count_items(workspace: Workspace, baskets: Baskets, search: Search) -> Query:
    return query(
        "association/counting/count_items",
        counts=_count_codes(workspace, baskets.gathered),
        items=baskets.gathered.items,
        groups=baskets.groups,
        settled=search.settled
        or workspace.values("settled", schema(group_id="INT", settled_count="BIGINT"), []),
        least_count=search.threshold.least_count(column("baskets", "g")),
        unit=search.packing.unit,
    )


def _count_codes(workspace: Workspace, gathered: Gathered) -> Query:
    """If the lists hold every line, none was a repeat, and an item's lines are its count."""
    listed = inline("listed", "SELECT SUM(ARRAY_LENGTH(codes)) FROM $baskets", baskets=gathered.rows)
    if not gathered.is_weighted and workspace.fetch_row(listed)[0] == gathered.all_lines:
        return inline("count_codes", "SELECT code, lines AS count FROM $items", items=gathered.items)
    return query("association/counting/count_codes", baskets=workspace.spread(gathered.rows))
