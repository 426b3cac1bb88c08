"""Association rules from frequent itemsets: ap-genrules (Agrawal and Srikant, 1994), a level at a time."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from sqlmine.association.apriori import Apriori
from sqlmine.engines.queries import Node, Query, Table, at_least, limited, query, sql, union_all
from sqlmine.engines.workspace import log
from sqlmine.errors import BudgetError

COUNTS = ("count", "lhs_count", "rhs_count", "baskets")
MEASURES = (
    "support",
    "confidence",
    "lift",
    "leverage",
    "conviction",
    "jaccard",
    "cosine",
    "kulczynski",
    "certainty",
    "zhang",
)
RULE_COLUMNS = ("rule_id", "rule", "lhs", "rhs", "itemset_id", "size", *COUNTS, *MEASURES)


@dataclass(frozen=True)
class RuleSearch:
    min_confidence: Fraction
    max_rhs: int | None
    max_rules: int


class Rules:
    """The confident rules of one search. Creating it finds them."""

    def __init__(self, apriori: Apriori, search: RuleSearch) -> None:
        self._workspace, self._baskets, self._search = apriori.workspace, apriori.baskets, search
        self._itemsets = self._workspace.store(
            query("association/rules/describe_itemsets", itemsets=apriori.itemsets())
        )
        self._subsets = union_all([level.subsets for level in apriori.levels])
        self._levels: list[Table] = []
        self.count = 0

        found = self._keep_confident("first_rules")
        while found and len(self._levels) not in (search.max_rhs, len(apriori.levels) - 1):
            found = self._keep_confident("extend_rules", rules=self._levels[-1])

    def _keep_confident(self, step: str, **earlier: Table) -> int:
        budget = self._search.max_rules
        is_confident = at_least(sql("whole.count"), sql("lhs.count"), self._search.min_confidence)
        rules = query(
            f"association/rules/{step}",
            itemsets=self._itemsets,
            subsets=self._subsets,
            is_confident=is_confident,
            **earlier,
        )
        self._levels.append(self._workspace.store(limited(rules, budget - self.count + 1)))
        found = self._workspace.size(self._levels[-1])
        self.count += found
        log.info("Rules with %d on the right: %s", len(self._levels), f"{found:,}")
        if self.count > budget:
            raise BudgetError(
                f"There are more than {budget:,} confident rules. Raise `min_confidence` or the support, "
                f"set `max_rhs` or `max_length`, or raise the budget `max_rules={budget}`."
            )
        return found

    def measured(self) -> Query:
        counted = query(
            "association/rules/counted_rules",
            rules=union_all(self._levels),
            itemsets=self._itemsets,
            groups=self._baskets.groups,
            by=self._baskets.group_columns(),
        )
        return with_measures(counted)


def with_measures(counted: Query) -> Query:
    return query(
        "association/rules/measures", rules=counted, excess=sql("count * baskets - lhs_count * rhs_count")
    )


def has_lift(least: Fraction) -> Node:
    return at_least(sql("count * baskets"), sql("lhs_count * rhs_count"), least)
