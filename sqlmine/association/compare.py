"""What changed: the rules that any group has, counted in every group and tested against a baseline."""

from sqlmine.arguments import several
from sqlmine.association.keywords import CompareCall
from sqlmine.association.matching import count_holders, match, recoded, sides_of, with_rows
from sqlmine.association.measures import measure
from sqlmine.association.mining import mine, prepare
from sqlmine.association.request import Request
from sqlmine.association.result import Comparison
from sqlmine.association.rules.changes import CHANGE_COLUMNS, notes_on_steady, with_changes, without_habits
from sqlmine.engines.expressions import all_of, bytewise, column, columns, named
from sqlmine.engines.queries import Query, Table, inline, query, sql
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import BudgetError, SqlmineError, counted, listing
from sqlmine.keywords import takes
from sqlmine.results.job import start
from sqlmine.sources.baskets.coding import Baskets
from sqlmine.sources.columns import binary_text, find, plain_value, refuse_collisions
from sqlmine.sources.values import typed

_COMPARED = ("count", "lhs_count", "confidence", "lift")
_COLUMNS = ("rule", "lhs", "rhs", *_COMPARED, *(f"baseline_{name}" for name in _COMPARED), *CHANGE_COLUMNS)
_EXAMPLES = 12


@takes(CompareCall)
def compare(call: CompareCall) -> Comparison:
    """Find the rules of each group, count them all in every group, and test how their confidence differs.

    Each group is set against the `baseline` group, or else against all the others.
    """
    request = Request.for_rules(call)
    if not request.layout.by:
        raise SqlmineError("`compare` needs `by`, the columns whose groups are compared.")
    with start("compare", call, [*request.tables, "changes"]) as job:
        workspace = job.workspace
        prepared = prepare(workspace, request, keeps_all=True)
        baskets = prepared.baskets
        refuse_collisions(baskets.lines.by, [*_COLUMNS, "lhs_customers"])
        if (groups := workspace.size(baskets.groups)) < 2:
            raise SqlmineError(
                f"There is nothing to compare: {listing(baskets.lines.by_names)} makes one group."
            )
        baseline = None if call.baseline is None else _group_of(workspace, baskets, several(call.baseline))
        mined = mine(workspace, request, prepared)
        rules = _found_anywhere(workspace, mined.tables["rules"])
        if (tests := workspace.size(rules) * (groups - bool(baseline))) > call.max_rules:
            raise BudgetError(
                f"{counted(workspace.size(rules), 'rule')} in {groups:,} groups make {tests:,} comparisons. Raise the "
                f"thresholds, set `max_length` or `top`, or raise the budget `max_rules={call.max_rules}`."
            )
        changes = workspace.stage(
            "changes", _changes(workspace, baskets, rules, baseline, call.min_customers or 0)
        )
        (changed,) = workspace.fetch_row(
            inline("changed", "SELECT COUNT(*) FROM $changes WHERE change <> 'steady'", changes=changes)
        )
        mined.notes.extend(notes_on_steady(workspace, changes, "baseline_"))
        if changed and groups == 2 and not baseline:
            mined.notes.append(
                "With two groups, each change is listed from both sides. Pass `baseline` for one."
            )
        return mined.publish(job, Comparison, groups=groups, compared=workspace.size(rules), changed=changed)


def _group_of(workspace: Workspace, baskets: Baskets, values: list[object]) -> int:
    by, described = baskets.lines.by, workspace.describe(baskets.groups)
    if len(values) != len(by):
        raise SqlmineError(f"`baseline` needs one value for each of {listing(baskets.lines.by_names)}.")
    is_it = all_of(
        sql("$own IS NULL", own=column(name))
        if value is None
        else sql("$own = $value", own=plain_value(of, column(name)), value=typed(value, of))
        for name, value, of in zip(baskets.lines.groups, values, by, strict=True)
    )
    for (group_id,) in workspace.fetch(
        inline("baseline", "SELECT group_id FROM $g WHERE $test", g=baskets.groups, test=is_it)
    ):
        return int(group_id)
    texts = [binary_text(find(described, name)) for name in baskets.lines.groups]
    template = "SELECT $texts FROM $groups ORDER BY group_id LIMIT $most"
    first = workspace.fetch(inline("groups", template, texts=texts, groups=baskets.groups, most=_EXAMPLES))
    raise SqlmineError(
        f"`baseline` names {listing(values)}, which no basket has. There are groups such as "
        f"{listing([each if by[1:] else each[0] for each in first])}."
    )


def _found_anywhere(workspace: Workspace, rules: Table) -> Table:
    rule, lhs, rhs = (bytewise(find(workspace.describe(rules), name)) for name in ("rule", "lhs", "rhs"))
    return workspace.store(query("association/compare/list_rules", rules=rules, rule=rule, lhs=lhs, rhs=rhs))


def _changes(
    workspace: Workspace, baskets: Baskets, rules: Table, baseline: int | None, min_customers: int
) -> Query:
    """An item has one code in all the groups, so that one trie serves them all."""
    codes = workspace.store(
        query("association/compare/pool_items", items=baskets.gathered.items, rules=rules)
    )
    template = "SELECT DISTINCT 1 AS group_id, new_code AS code, item FROM $codes"
    items = workspace.store(inline("items", template, codes=codes))
    pooled = recoded(workspace, baskets.gathered.rows, codes)
    found = match(workspace, with_rows(baskets, pooled, items), sides_of(rules))
    is_baseline = sql("group_id = $baseline", baseline=baseline) if baseline else True
    counts = query(
        "association/compare/count_in_groups",
        rules=rules,
        nodes=workspace.store(found.nodes),
        counts=count_holders(workspace, baskets, found),
        groups=baskets.groups,
        is_baseline=is_baseline,
        is_own=baseline is None,
    )
    tested = with_changes(workspace, workspace.store(counts), "baseline_", min_customers)
    if min_customers > 1:
        tested = without_habits(workspace, tested, "baseline_", baskets, found, is_baseline)
    return query(
        "association/compare/changes",
        rows=tested,
        rules=rules,
        groups=baskets.groups,
        by=baskets.group_columns(),
        columns=columns(baskets.lines.groups),
        measures=[
            named(measure(name, of=side), side + name) for side in ("", "baseline_") for name in _COMPARED
        ],
        more=columns(["customers", "lhs_customers"] if baskets.owners else []),
    )
