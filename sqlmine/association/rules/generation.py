"""Association rules from frequent itemsets: ap-genrules (Agrawal and Srikant, 1994), a level at a time."""

from typing import NamedTuple

from sqlmine.association.constraints import Constraints
from sqlmine.association.itemsets.finding import Itemsets
from sqlmine.association.search import ONE_HABIT, OverBudget, RuleSearch
from sqlmine.engines.expressions import all_of
from sqlmine.engines.queries import Query, Table, limited, query, sql, union_all
from sqlmine.engines.ratios import at_least
from sqlmine.engines.travel import packed
from sqlmine.engines.workspace import Workspace
from sqlmine.progress import log
from sqlmine.sources.baskets.lookups import item_column
from sqlmine.sources.columns import binary_text


class Rules(NamedTuple):
    """All the confident rules of one search."""

    search: RuleSearch
    #: See counted_rules.sql.
    rows: Query
    #: Before the constraints on their sides.
    confident: int


def find_rules(
    workspace: Workspace,
    itemsets: Itemsets,
    search: RuleSearch,
    constraints: Constraints,
    names: Table | None = None,
) -> Rules | OverBudget:
    sides = workspace.store(_spelt_out(workspace, itemsets, names))
    is_confident = at_least(sql("whole.count"), sql("lhs.count"), search.min_confidence)
    common = {
        "itemsets": sides,
        "subsets": itemsets.subsets,
        "is_confident": all_of([is_confident, constraints.can_extend()]),
    }
    levels, total, confident = [], 0, query("association/rules/first_rules", **common)
    while True:
        levels.append(level := workspace.store(limited(confident, search.max_rules - total + 1)))
        total += (found := workspace.size(level))
        log.info("Rules with %d on the right: %s", len(levels), f"{found:,}")
        if total > search.max_rules:
            return OverBudget(
                f"There are more than {search.max_rules:,} confident rules. Raise `min_confidence`, `min_support` "
                f"or `min_count`, set `max_rhs` or `max_length`, or raise the budget `max_rules={search.max_rules}`."
                + ONE_HABIT
                * bool(itemsets.baskets.lines.by and not itemsets.search.min_customers)
            )
        if not found or len(levels) in (search.max_rhs, len(itemsets.levels) - 1):
            break
        confident = query("association/rules/extend_rules", rules=level, **common)
    rows = query(
        "association/rules/counted_rules",
        rules=union_all(levels),
        itemsets=sides,
        groups=itemsets.baskets.groups,
        is_allowed=constraints.on_rules(),
    )
    return Rules(search, rows, total)


def _spelt_out(workspace: Workspace, itemsets: Itemsets, names: Table | None) -> Query:
    item, rows = item_column(workspace, itemsets.baskets.items), itemsets.rows
    if names:
        rows = query("association/rules/name_itemsets", itemsets=rows, names=names, text=binary_text(item))
    words = sql("LIST_SORT(words)") if names else packed(item.listed(), sql("items"))
    return query("association/rules/describe_itemsets", itemsets=rows, words=words)
