"""Whether a rule's confidence differs between two sets of baskets by more than chance."""

from sqlmine.association.factorials import P_SLACK, log_factorials
from sqlmine.association.keywords import ENOUGH_BASKETS
from sqlmine.association.matching import Matches
from sqlmine.engines.expressions import column, columns
from sqlmine.engines.queries import Query, Sql, Table, inline, query, sql
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import counted
from sqlmine.sources.baskets.coding import Baskets

CHANGE_COLUMNS = ("p_value", "p_adjusted", "change")
_LEVEL = 0.05


def with_changes(workspace: Workspace, rules: Table, other: str, min_customers: int) -> Query:
    """Each row is a test. It has `count`, `customers` and those of `lhs_`, and the same with the prefix `other`."""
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
    people = {f"other_{name}": column(other + name) for name in ("customers", "lhs_customers")}
    return query("association/rules/judge_changes", **counts, **tests, **people, least=min_customers)


def without_habits(
    workspace: Workspace, tested: Query, other: str, baskets: Baskets, found: Matches, is_baseline: Sql | bool
) -> Query:
    """A few others may buy the rule too, and one customer still make the change. The rows have a `sqlmine_group`."""
    rules = workspace.store(tested)
    return query(
        "association/rules/overrule_habits",
        rules=rules,
        kept=columns(each.name for each in workspace.describe(rules) if each.name != "change"),
        other_count=column(f"{other}count"),
        other_lhs_count=column(f"{other}lhs_count"),
        nodes=found.nodes,
        holders=found.holders,
        baskets=baskets.gathered.rows,
        owners=baskets.owners,
        same_key=baskets.same_key,
        is_baseline=is_baseline,
    )


def largest_first(other: str) -> list[Sql | str]:
    """An order: the real changes by their size, and then the others, the surest first."""
    template = "CASE WHEN change <> 'steady' THEN -ABS(confidence - $other) ELSE 0 END"
    return [sql(template, other=column(f"{other}confidence")), "p_value", "-count", "lhs", "rhs"]


def notes_on_steady(workspace: Workspace, rows: Table, other: str) -> list[str]:
    """Two kinds of rule are steady though something did happen."""
    template = (
        "SELECT COUNT(CASE WHEN LEAST(lhs_count, $other) = 0 AND GREATEST(lhs_count, $other) >= $enough THEN 1 END),"
        " COUNT(CASE WHEN change = 'steady' AND p_adjusted <= $level THEN 1 END) FROM $rows"
    )
    asked = inline(
        "steady", template, other=column(f"{other}lhs_count"), enough=ENOUGH_BASKETS, level=_LEVEL, rows=rows
    )
    causes = [
        "no basket on one side of the comparison holds the rule's left side",
        "too few customers are behind the change",
    ]
    return [
        f"In {counted(number, 'row')} the verdict is steady only because {cause}."
        for number, cause in zip(workspace.fetch_row(asked), causes, strict=True)
        if number
    ]
