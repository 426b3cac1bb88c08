"""A few huge baskets among ordinary ones, such as a stocktake, or all the sales with no customer.

Their pairs are too many to list. But fewer baskets than the threshold cannot make a pair frequent on their own,
so only the pairs that the others nearly make frequent need be looked up in them.
"""

from __future__ import annotations

from dataclasses import dataclass

from sqlmine.engines.queries import Node, Query, Table, inline, query, sql
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import BudgetError

_ORDINARY_ITEMS = 1_000
#: For each itemset of the budget, the long baskets that cannot be set aside may hold this many pairs.
PAIRS_PER_ITEMSET = 400


@dataclass(frozen=True)
class Giants:
    #: A test of a trimmed basket; the lines of those that pass it; and their weight.
    test: Node
    lines: Table | Query
    weight: int

    @classmethod
    def among(
        cls, workspace: Workspace, baskets: Table, *, width: int, least: int, max_itemsets: int
    ) -> Giants:
        """`width` bounds the length of a basket, and `least` is the lowest threshold."""
        template = (
            "SELECT ARRAY_LENGTH(codes), CAST(SUM(weight) AS BIGINT), COUNT(*) FROM $t"
            " WHERE ARRAY_LENGTH(codes) > $ordinary GROUP BY 1 ORDER BY 1"
        )
        long = (
            workspace.fetch(inline("giants", template, t=baskets, ordinary=_ORDINARY_ITEMS))
            if width > _ORDINARY_ITEMS
            else []
        )
        test, weight = sql("FALSE"), 0
        while long and weight + long[-1][1] < least:
            length, own, _ = long.pop()
            test, weight = sql("ARRAY_LENGTH(codes) >= $length", length=length), weight + own
        pairs = sum(length * (length - 1) // 2 * count for length, _, count in long)
        if pairs > PAIRS_PER_ITEMSET * max_itemsets:
            raise BudgetError(
                f"Baskets of up to {long[-1][0]:,} frequent items hold {pairs:,} pairs. Raise the threshold, "
                f"leave those baskets out, or raise the budget `max_itemsets={max_itemsets}`."
            )
        lines = query("association/counting/long_basket_lines", baskets=baskets, is_giant=test)
        return cls(test, workspace.store(lines) if weight else lines, weight)
