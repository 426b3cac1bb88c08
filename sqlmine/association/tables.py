"""The tables that a search for itemsets or rules publishes."""

from collections.abc import Sequence

from sqlmine.association.constraints import Constraints
from sqlmine.association.itemsets.finding import Itemsets
from sqlmine.association.selection.filters import Found, with_groups
from sqlmine.association.selection.options import Selection
from sqlmine.association.selection.sums import sum_columns
from sqlmine.engines.expressions import all_of, column, columns
from sqlmine.engines.queries import Relation, Table, query, select, union_all
from sqlmine.engines.workspace import Workspace
from sqlmine.sources.baskets.coding import same_item
from sqlmine.sources.baskets.lookups import is_no_category

_POPULAR = 100


def stage_tables(
    workspace: Workspace, found: Found, answers: Relation, selection: Selection
) -> dict[str, Table]:
    """Returns the staged rules and itemsets, by key."""
    itemsets, baskets, staged = found.itemsets, found.itemsets.baskets, {}

    def stage(key: str, rows: Relation, names: Sequence[str]) -> None:
        staged[key] = workspace.stage(key, select(key, columns([*baskets.lines.by_names, *names]), rows))

    stage(found.key, answers, [*selection.columns, *sum_columns(baskets.lines)])
    if found.rules:
        kept = found.kept_itemsets
        if selection.top:
            kept = query("association/selection/of_itemsets", rows=kept, itemsets=staged["rules"])
        stage("itemsets", with_groups(baskets, kept, selection.itemset_columns), selection.itemset_columns)
    groups = {"groups": baskets.groups, "by": baskets.group_columns()}
    levels = {"items": baskets.items, "itemsets": itemsets.rows, "candidates": itemsets.candidates}
    sizes = query("association/tables/levels", max_length=len(itemsets.levels), **levels, **groups)
    workspace.stage("levels", sizes)
    if traces := [level.trace for level in itemsets.levels if level.trace]:
        workspace.stage("trace", query("association/tables/trace", trace=union_all(traces), **groups))
    return staged


def stage_popular(
    workspace: Workspace, itemsets: Itemsets, constraints: Constraints, categories: Table | None
) -> None:
    """For filling a short list of offers. However high the threshold, there are enough of them."""
    baskets, lines = itemsets.baskets, itemsets.baskets.lines
    popular = query(
        "association/tables/popular",
        frequent=itemsets.levels[0].itemsets,
        count=itemsets.search.packing.of_all_baskets(column("count")),
        items=baskets.items,
        most=_POPULAR,
        lines=lines.rows,
        keys=columns(lines.keys, "l"),
        same_item=same_item(lines, nullable=False),
        groups=baskets.groups,
        by=baskets.group_columns(),
        is_offered=all_of([constraints.may_be_offered("p"), is_no_category(column("item", "p"), categories)]),
    )
    workspace.stage("popular", popular)
