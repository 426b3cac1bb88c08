"""Each rule's counts and measures in other baskets, beside its old ones."""

from collections.abc import Sequence

from sqlmine.association.matching import match, sides_of
from sqlmine.association.measures import COUNTS, RANKINGS, all_measures
from sqlmine.association.rules.changes import CHANGE_COLUMNS, with_changes
from sqlmine.engines.expressions import column, columns, named
from sqlmine.engines.queries import Query, Table, query, select
from sqlmine.engines.workspace import Workspace
from sqlmine.sources.baskets.coding import Baskets
from sqlmine.sources.columns import refuse_collisions


def recounted(workspace: Workspace, baskets: Baskets, rules: Table, by: Sequence[str]) -> Query:
    refuse_collisions(baskets.lines.by, CHANGE_COLUMNS)
    found = match(workspace, baskets, sides_of(rules))
    same, old = [*by, "rule_id", "rule", "lhs", "rhs"], [f"old_{name}" for name in (*COUNTS, *RANKINGS)]
    kept = [*columns(same, "r"), *(named(column(name.removeprefix("old_"), "r"), name) for name in old)]
    matches = {"nodes": found.nodes, "holders": found.holders}
    counts = workspace.store(
        query("association/new_baskets/recount_rules", rules=rules, kept=kept, **matches)
    )
    outputs = [*columns([*same, *COUNTS]), *all_measures(), *columns([*old, *CHANGE_COLUMNS])]
    return select("rules", outputs, with_changes(workspace, counts, "old_"))
