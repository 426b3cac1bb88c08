"""The tables that a search for itemsets or rules publishes."""

from collections.abc import Sequence

from sqlmine.association.selection.filters import Found, with_groups
from sqlmine.association.selection.options import ITEMSET_COLUMNS, Selection
from sqlmine.association.selection.sums import sum_columns
from sqlmine.engines.expressions import columns
from sqlmine.engines.queries import Relation, Table, query, select, union_all
from sqlmine.engines.workspace import Workspace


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
        stage("itemsets", with_groups(baskets, kept, ITEMSET_COLUMNS), ITEMSET_COLUMNS)
    groups = {"groups": baskets.groups, "by": baskets.group_columns()}
    levels = {"items": baskets.items, "itemsets": itemsets.rows, "candidates": itemsets.candidates}
    sizes = query("association/tables/levels", max_length=len(itemsets.levels), **levels, **groups)
    workspace.stage("levels", sizes)
    if traces := [level.trace for level in itemsets.levels if level.trace]:
        workspace.stage("trace", query("association/tables/trace", trace=union_all(traces), **groups))
    return staged
