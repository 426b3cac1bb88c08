"""Each rule's counts and measures in other baskets, beside its old ones."""

from collections.abc import Sequence

from sqlmine.association.matching import count_holders, match, sides_of
from sqlmine.association.measures import COUNTS, RANKINGS, all_measures
from sqlmine.association.rules.changes import CHANGE_COLUMNS, with_changes, without_habits
from sqlmine.engines.expressions import column, columns, named
from sqlmine.engines.queries import Query, Table, query, select
from sqlmine.engines.workspace import Workspace
from sqlmine.sources.baskets.coding import Baskets
from sqlmine.sources.columns import refuse_collisions


def recounted(
    workspace: Workspace, baskets: Baskets, rules: Table, by: Sequence[str], min_customers: int
) -> Query:
    same, old = [*by, "rule_id", "rule", "lhs", "rhs"], [f"old_{name}" for name in (*COUNTS, *RANKINGS)]
    people = ["customers", "lhs_customers"]
    refuse_collisions(baskets.lines.by, [*old, *CHANGE_COLUMNS, *people, *(f"old_{name}" for name in people)])
    found = match(workspace, baskets, sides_of(rules))
    kept = [*columns(same, "r"), *(named(column(name.removeprefix("old_"), "r"), name) for name in old)]
    kept += [named(min_customers, f"old_{name}") for name in people]  # or the rule would not have been mined
    matches = {"nodes": found.nodes, "counts": count_holders(workspace, baskets, found)}
    counts = workspace.store(
        query("association/new_baskets/recount_rules", rules=rules, kept=kept, **matches)
    )
    last = columns([*old, *CHANGE_COLUMNS, *people * bool(min_customers)])
    outputs = [*columns([*same, *COUNTS]), *all_measures(), *last]
    tested = with_changes(workspace, counts, "old_", min_customers)
    if min_customers > 1:
        tested = without_habits(workspace, tested, "old_", baskets, found, is_baseline=False)
    return select("rules", outputs, tested)
