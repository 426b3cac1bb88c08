"""Each rule's counts and measures in other baskets, beside its old ones."""

from collections.abc import Sequence

from sqlmine.association.matching import match
from sqlmine.association.measures import COUNTS, MEASURES, all_measures
from sqlmine.association.new_baskets.reading import sets_of
from sqlmine.engines.expressions import column, columns, named
from sqlmine.engines.queries import Query, Table, query, select, union_all
from sqlmine.engines.workspace import Workspace
from sqlmine.sources.baskets.coding import Baskets


def recounted(workspace: Workspace, baskets: Baskets, rules: Table, by: Sequence[str]) -> Query:
    sides = ["LIST_CONCAT(lhs, rhs)", "lhs", "rhs"]
    sets = union_all([sets_of(rules, f"3 * rule_id + {n}", side) for n, side in enumerate(sides)])
    found = match(workspace, baskets, sets)
    same, old = [*by, "rule_id", "rule", "lhs", "rhs"], [f"old_{name}" for name in (*COUNTS, *MEASURES)]
    kept = [*columns(same, "r"), *(named(column(name.removeprefix("old_"), "r"), name) for name in old)]
    matches = {"nodes": found.nodes, "holders": found.holders}
    counts = query("association/new_baskets/recount_rules", rules=rules, kept=kept, **matches)
    outputs = [*columns([*same, *COUNTS]), *all_measures(), *columns(old)]
    return select("rules", outputs, counts)
