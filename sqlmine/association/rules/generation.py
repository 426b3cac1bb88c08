"""Association rules from frequent itemsets: ap-genrules (Agrawal and Srikant, 1994), a level at a time."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from sqlmine.association.constraints import Constraints
from sqlmine.association.itemsets.apriori import Apriori
from sqlmine.engines.queries import Query, Table, all_of, at_least, inline, limited, query, sql, union_all
from sqlmine.engines.travel import packed
from sqlmine.errors import BudgetError
from sqlmine.progress import log
from sqlmine.sources.baskets.lookups import item_column
from sqlmine.sources.columns import binary_text


@dataclass(frozen=True)
class RuleSearch:
    min_confidence: Fraction
    max_rhs: int | None
    max_rules: int


class Rules:
    """The confident rules of one search. Creating it finds them."""

    def __init__(
        self, apriori: Apriori, search: RuleSearch, constraints: Constraints, names: Table | None = None
    ) -> None:
        self._workspace, self._baskets, self._search = apriori.workspace, apriori.baskets, search
        self._constraints = constraints
        self._subsets = apriori.subsets()
        itemsets = apriori.itemsets()
        item = item_column(self._workspace, self._baskets.items)
        words = packed(item.listed(), sql("LIST_SORT(items)"))
        if names:
            itemsets = query(
                "association/rules/name_itemsets", itemsets=itemsets, names=names, text=binary_text(item)
            )
            words = sql("LIST_SORT(words)")
        self._itemsets = self._workspace.store(
            query(
                "association/rules/describe_itemsets",
                itemsets=itemsets,
                words=words,
            )
        )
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
            is_confident=all_of([is_confident, self._constraints.can_extend()]),
            **earlier,
        )
        self._levels.append(self._workspace.store(limited(rules, budget - self.count + 1)))
        found = self._workspace.size(self._levels[-1])
        self.count += found
        log.info("Rules with %d on the right: %s", len(self._levels), f"{found:,}")
        if self.count > budget:
            raise BudgetError(
                f"There are more than {budget:,} confident rules. Raise `min_confidence`, "
                "`min_support` or `min_count`, "
                f"set `max_rhs` or `max_length`, or raise the budget `max_rules={budget}`."
            )
        return found

    def counted(self) -> Query:
        return query(
            "association/rules/counted_rules",
            rules=union_all(self._levels),
            itemsets=self._itemsets,
            groups=self._baskets.groups,
            is_allowed=self._constraints.on_rules(),
        )

    def without_redundant(self, rules: Table, rivals: Table | Query) -> Query:
        """Drop a rule if a rival with its right side and only some of its left side is at least as confident."""
        template = (
            "SELECT lhs_id, rhs_id, count, lhs_count, lhs_id AS simpler_id, 0 AS last_item_id FROM $rules"
        )
        undecided, comparisons = inline("open", template, rules=rules), list[Table]()
        while not comparisons or self._workspace.size(comparisons[-1]):
            step = query(
                "association/rules/simplify_rules", open=undecided, subsets=self._subsets, rules=rivals
            )
            comparisons.append(self._workspace.store(step))
            undecided = query(
                "association/rules/not_redundant", rules=comparisons[-1], comparisons=comparisons[-1]
            )
        return query("association/rules/not_redundant", rules=rules, comparisons=union_all(comparisons))
