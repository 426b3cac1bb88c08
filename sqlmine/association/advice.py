"""Why a result is empty: which threshold emptied it, and what value would not."""

from __future__ import annotations

import sys
from dataclasses import replace
from decimal import ROUND_FLOOR, Context
from fractions import Fraction
from math import isfinite

from sqlmine.association.apriori import Apriori
from sqlmine.association.constraints import Constraints
from sqlmine.association.measures import measure
from sqlmine.association.request import Request
from sqlmine.association.rules import Rules
from sqlmine.association.search import Search
from sqlmine.association.selection import Found
from sqlmine.engines.queries import Query, inline, query, sql
from sqlmine.engines.workspace import Workspace

_FILTERS = ("min_lift", "min_interest", "max_p", "having")


def why_nothing(found: Found, request: Request, constraints: Constraints) -> str:
    apriori, rules, asked = found.apriori, found.rules, request.rules
    sizes = [level.size for level in apriori.levels if level.count]
    if not apriori.baskets.count:
        return "There are no baskets: the source is empty, or none of its rows has a key and an item."
    if not constraints.keywords and len(sizes) < (2 if rules else 1):
        return _why_no_itemsets(apriori, 2 if rules else 1)
    if rules and asked and not rules.count:
        loosest = replace(asked.search, min_confidence=Fraction(0), max_rhs=1, max_rules=sys.maxsize // 8)
        if best := _best(apriori.workspace, Rules(apriori, loosest, constraints).counted(), "confidence"):
            return _too_high("min_confidence", asked.search.min_confidence, best[0])
    for keyword, name, least in asked.thresholds if asked else ():
        if rules and (best := _best(apriori.workspace, rules.counted(), name)) and best[0] < least:
            return _too_high(keyword, least, best[0])
    filters = [*constraints.keywords, *(name for name in _FILTERS if request.given.get(name))]
    filters += ["min_length"] * (request.min_length > 1)
    return (
        f"Nothing that reaches {request.search.threshold} passes {' and '.join(f'`{name}`' for name in filters)}. "
        "Loosen that, or lower the threshold."
    )


def _why_no_itemsets(apriori: Apriori, size: int) -> str:
    """Lower the threshold until an itemset of this size appears."""
    workspace, baskets, asked = apriori.workspace, apriori.baskets, apriori.search.threshold
    what = "item" if size == 1 else "pair of items"
    # Pairs that occur once can be far too many to list, and make no rule worth having.
    threshold, floor = asked, size
    while threshold.count > floor or threshold.share * baskets.count > floor:
        threshold = threshold.lowered(4, floor)
        levels = Apriori(
            workspace, baskets, Search(threshold, size, sys.maxsize // 8, related=apriori.search.related)
        ).levels
        if len(levels) == size and levels[-1].count:
            score = sql("i.count / g.baskets" if asked.share else "i.count")
            best = query(
                "association/apriori/best_support",
                itemsets=levels[-1].itemsets,
                groups=baskets.groups,
                score=score,
            )
            count, total = workspace.fetch_row(best)
            remedy = (
                f"min_support={_rounded_down(Fraction(count, total))}"
                if asked.share
                else f"min_count={count}"
            )
            return (
                f"No {what} reaches {asked}. The commonest is in {count:,} of {total:,} baskets, "
                f"so `{remedy}` would find it."
            )
    if size == 1:
        return "No basket holds an item."
    return f"No {what} reaches {asked}, and none is in more than one basket. `min_count=1` would find any there are."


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
