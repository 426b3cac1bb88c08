"""Refuse, before the search, a job that is sure to explode.

If every basket of a group holds the same m items, all 2 ** m sets of them have full support. A group of one long
basket is enough, and no `min_support` or `top` can thin them out.
"""

from collections.abc import Sequence
from dataclasses import replace
from math import comb
from typing import NamedTuple

from sqlmine.association.counting.items import count_items
from sqlmine.association.search import RuleSearch, Search, splits
from sqlmine.engines.queries import Query, inline, query
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import BudgetError, counted
from sqlmine.sources.baskets.coding import Baskets

# Past this size the numbers of sets only get further beyond any budget.
_LONGEST = 64
# Advice leaves nearly all of the budget for the answers that this check cannot see.
_MARGIN = 100


class _Groups(NamedTuple):
    """So many groups have this many baskets, and this many items that are in all of them."""

    baskets: int
    items: int
    groups: int


def refuse_an_explosion(
    workspace: Workspace, baskets: Baskets, search: Search, rules: RuleSearch | None, shortest: int
) -> None:
    """`rules` is given if every split of an itemset may be a rule. An answer has at least `shortest` items."""

    def crowded(counts: Query) -> list[_Groups]:
        least = search.threshold.count
        asked = query("association/itemsets/shared_items", counts=counts, groups=baskets.groups, least=least)
        return sorted(_Groups(*row) for row in workspace.fetch(asked))

    def excess(groups: Sequence[_Groups], longest: int | None, margin: int = 1) -> str | None:
        most_items = max((each.items for each in groups), default=0)
        sizes = range(1, min(longest or _LONGEST, _LONGEST, most_items) + 1)
        sets = {size: sum(each.groups * comb(each.items, size) for each in groups) for size in sizes}
        if margin * sum(sets.values()) > search.max_itemsets:
            return f"itemsets, beyond the budget `max_itemsets={search.max_itemsets}`"
        if (
            rules
            and margin * sum(n * splits(size, rules.max_rhs) for size, n in sets.items()) > rules.max_rules
        ):
            return f"rules, beyond the budget `max_rules={rules.max_rules}`"
        return None

    # An item's lines bound its baskets from above, and cost no scan.
    at_most = inline("counts", "SELECT group_id, lines AS count FROM $items", items=baskets.gathered.items)
    if not excess(crowded(at_most), search.max_length):
        return
    groups = crowded(count_items(workspace, baskets, search))
    if not (too_many := excess(groups, search.max_length)):
        return
    counts = (each.baskets + 1 for each in groups)
    count = next(
        n for n in counts if not excess([g for g in groups if g.baskets >= n], search.max_length, _MARGIN)
    )
    (largest,) = workspace.fetch_row(inline("largest", "SELECT MAX(baskets) FROM $t", t=baskets.groups))
    lengths = [n for n in range(shortest, _LONGEST) if not excess(groups, n, 1 if n == shortest else _MARGIN)]
    remedies = [f"pass {replace(search.threshold, count=count)}"] if count <= largest else []
    remedies += [f"set `max_length={lengths[-1]}`"] if lengths else []
    worst = max(groups, key=lambda each: each.items)
    where = f"a group of {counted(worst.baskets, 'basket')}" if baskets.lines.by else "the source"
    raise BudgetError(
        f"Every basket in {where} holds the same {worst.items:,} items, so no `min_support` can help. To go on, "
        f"{', or '.join([*remedies, 'mine fewer items'])}. They make too many {too_many}."
    )
