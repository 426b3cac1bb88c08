"""Whether a rule's confidence differs between two sets of baskets by more than chance."""

from sqlmine.association.factorials import P_SLACK, log_factorials
from sqlmine.engines.expressions import column
from sqlmine.engines.queries import Query, Sql, Table, inline, query, sql
from sqlmine.engines.workspace import Workspace

CHANGE_COLUMNS = ("p_value", "p_adjusted", "change")
_LEVEL = 0.05


def with_changes(workspace: Workspace, rules: Table, other: str) -> Query:
    """Each row is a test. It has `count` and `lhs_count`, and the same with the prefix `other`."""
    counts = {
        "rules": rules,
        "other_count": column(f"{other}count"),
        "other_lhs_count": column(f"{other}lhs_count"),
    }
    tables = workspace.store(query("association/rules/list_tables", **counts))
    (most,) = workspace.fetch_row(inline("most", "SELECT COALESCE(MAX(a + b), 0) FROM $t", t=tables))
    logs = workspace.store(query("association/rules/list_factorials", most=most, log=log_factorials("n")))
    p_values = query("association/rules/fisher_two_sided", tables=workspace.spread(tables), logs=logs)
    tests = {"p_values": workspace.store(p_values), "tests": workspace.size(rules), "level": _LEVEL * P_SLACK}
    return query("association/rules/judge_changes", **counts, **tests)


def largest_first(other: str) -> list[Sql | str]:
    """An order: the real changes by their size, and then the others, the surest first."""
    template = "CASE WHEN change <> 'steady' THEN -ABS(confidence - $other) ELSE 0 END"
    return [sql(template, other=column(f"{other}confidence")), "p_value", "-count", "lhs", "rhs"]
