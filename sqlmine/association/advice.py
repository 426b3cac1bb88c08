"""Why a result is empty: which threshold emptied it, and what value would not."""

from __future__ import annotations

import sys
from contextlib import suppress
from dataclasses import replace
from decimal import ROUND_FLOOR, Context
from fractions import Fraction
from math import isfinite

from sqlmine.association.constraints import Constraints
from sqlmine.association.itemsets.apriori import Apriori
from sqlmine.association.measures import measure
from sqlmine.association.request import Request
from sqlmine.association.rules.generation import Rules
from sqlmine.association.search import Search, Threshold
from sqlmine.association.selection.filters import Found
from sqlmine.engines.queries import Query, Table, inline, query, sql
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import BudgetError, counted

_FILTERS = ("min_interest", "max_p", "having")
# Looking for advice may list this many pairs at each threshold, and this many more for each row.
_PAIRS, _PAIRS_PER_ROW = 20_000_000, 10
# With more itemsets than this at the advised threshold, their supersets may explode.
_FEW_TIES = 15


def why_nothing(found: Found, request: Request, constraints: Constraints) -> str:
    apriori, rules, asked = found.apriori, found.rules, request.rules
    sizes = [level.size for level in apriori.levels if level.count]
    size = 2 if rules or request.min_length > 1 else 1
    if not constraints.keywords and len(sizes) < size:
        return _why_no_itemsets(apriori, size)
    if rules and asked and not rules.count:
        loosest = replace(asked.search, min_confidence=Fraction(0), max_rhs=1, max_rules=sys.maxsize // 8)
        if best := _best(apriori.workspace, Rules(apriori, loosest, constraints).counted(), "confidence"):
            return _too_high("min_confidence", asked.search.min_confidence, best[0])
    for keyword, name, least in asked.thresholds if asked else ():
        if rules and (best := _best(apriori.workspace, rules.counted(), name)) and best[0] < least:
            return _too_high(keyword, least, best[0])
    filters = [*constraints.keywords, *(name for name in _FILTERS if request.given.get(name) is not None)]
    filters += ["min_lift"] * any(each[0] == "min_lift" for each in (asked.thresholds if asked else ()))
    filters += ["min_length"] * (request.min_length > 1) + ["only"] * bool(request.only)
    return (
        f"Nothing that reaches {request.search.threshold} passes {' and '.join(f'`{name}`' for name in filters)}. "
        f"Loosen that{', or lower the threshold' * (request.search.threshold != Threshold())}."
    )


def _why_no_itemsets(apriori: Apriori, size: int) -> str:
    """Lower the threshold until an itemset of this size appears, or looking for one would cost too much."""
    workspace, baskets, asked = apriori.workspace, apriori.baskets, apriori.search.threshold
    nothing = f"No {'item' if size == 1 else 'pair of items'} reaches {asked}"

    def found_at(threshold: Threshold, max_pairs: int) -> Table | None:
        search = Search(
            threshold, size, sys.maxsize // 8, related=apriori.search.related, max_pairs=max_pairs
        )
        levels = Apriori(workspace, baskets, search).levels
        return levels[-1].itemsets if len(levels) == size and levels[-1].count else None

    # Pairs that occur once can be far too many to list, and make no rule worth having.
    threshold, floor = asked, size
    while threshold.count > floor or threshold.share * baskets.count > floor:
        threshold = threshold.lowered(4, floor)
        try:
            if itemsets := found_at(threshold, _PAIRS + _PAIRS_PER_ROW * baskets.rows_read):
                return f"{nothing}. {_threshold_for_the_best(apriori, itemsets, size)}"
        except BudgetError:
            return (
                f"{nothing} in {counted(baskets.count, 'basket')}, and they are too long to look for the commonest. "
                "Mine fewer items, such as with `allow`, at a lower threshold."
            )
    with suppress(BudgetError):  # too many pairs are some
        if not found_at(Threshold(), _PAIRS // 100):
            return f"No basket holds two {'unrelated ' * bool(apriori.search.related)}items."
    alone = " and no `min_support`" * bool(asked.share)
    return (
        f"{nothing}, and none is in two baskets. With `max_length=2`{alone}, `min_count=1` would find them."
    )


def _threshold_for_the_best(apriori: Apriori, itemsets: Table, size: int) -> str:
    asked = apriori.search.threshold
    score = sql("i.count / g.baskets" if asked.share else "i.count")
    best = query(
        "association/advice/best_support", itemsets=itemsets, groups=apriori.baskets.groups, score=score
    )
    count, total, ties = apriori.workspace.fetch_row(best)
    share = Fraction(count, total)
    remedies = [f"`min_support={_rounded_down(share)}`"] * (share < asked.share)
    remedy = " and ".join(remedies + [f"`min_count={count}`"] * (count < asked.count))
    short = f"with `max_length={size}`, " * (ties > _FEW_TIES)
    return f"The commonest is in {count:,} of {total:,} baskets, so {short}{remedy} would find it."


def _best(workspace: Workspace, rules: Query, name: str) -> list[Fraction]:
    """The greatest value of a measure, if it has a finite one."""
    (best,) = workspace.fetch_row(
        inline("best", "SELECT MAX($measure) FROM $rules AS r", measure=measure(name), rules=rules)
    )
    return [Fraction(str(best))] if best is not None and isfinite(best) else []


def _too_high(keyword: str, asked: Fraction, best: Fraction) -> str:
    return f"No rule reaches `{keyword}={float(asked):g}`. `{keyword}={_rounded_down(best)}` would keep the best."


def _rounded_down(number: Fraction) -> str:
    return format(Context(prec=3, rounding=ROUND_FLOOR).divide(number.numerator, number.denominator), "f")
