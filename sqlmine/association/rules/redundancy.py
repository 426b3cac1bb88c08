"""Rules that say no more than a simpler one."""

from sqlmine.engines.queries import Query, Relation, Table, inline, query, union_all
from sqlmine.engines.workspace import Workspace


def without_redundant(workspace: Workspace, rules: Table, rivals: Relation, subsets: Query) -> Query:
    """Drop a rule if a rival with its right side and only some of its left side is at least as confident."""
    template = "SELECT lhs_id, rhs_id, count, lhs_count, lhs_id AS simpler_id, 0 AS last_item_id FROM $rules"
    undecided, comparisons = inline("open", template, rules=rules), list[Table]()
    while not comparisons or workspace.size(comparisons[-1]):
        step = query("association/rules/simplify_rules", open=undecided, subsets=subsets, rules=rivals)
        comparisons.append(workspace.store(step))
        undecided = query(
            "association/rules/not_redundant", rules=comparisons[-1], comparisons=comparisons[-1]
        )
    return query("association/rules/not_redundant", rules=rules, comparisons=union_all(comparisons))
