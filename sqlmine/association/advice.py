"""Why a result is empty: which threshold emptied it, and what value would not."""

from __future__ import annotations

import sys
from dataclasses import replace
from decimal import ROUND_FLOOR, Context
from fractions import Fraction

from sqlmine.association.apriori import Apriori, Search
from sqlmine.association.rules import Rules, RuleSearch
from sqlmine.engines.queries import Query, Table, inline, query, sql
from sqlmine.engines.workspace import Workspace


def why_no_itemsets(apriori: Apriori, size: int = 1) -> str:
    """Lower the threshold until an itemset of this size appears."""
    workspace, baskets, asked = apriori.workspace, apriori.baskets, apriori.search.threshold
    if not baskets.count:
        return "There are no baskets: the source is empty, or none of its rows has a key and an item."
    what = "item" if size == 1 else "pair of items"
    # Pairs that occur once can be far too many to list, and make no rule worth having.
    threshold, floor = asked, size
    while threshold.count > floor or threshold.share * baskets.count > floor:
        threshold = threshold.lowered(4, floor)
        levels = Apriori(workspace, baskets, Search(threshold, size, sys.maxsize // 8)).levels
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


def why_no_rules(apriori: Apriori, rules: Rules, search: RuleSearch, min_lift: Fraction) -> str:
    sizes = [level.size for level in apriori.levels if level.count]
    if len(sizes) < 2:
        return why_no_itemsets(apriori, 2 if apriori.baskets.count else 1)
    if not rules.count:
        unfiltered = Rules(
            apriori, replace(search, min_confidence=Fraction(0), max_rhs=1, max_rules=sys.maxsize // 8)
        )
        best = _best(apriori.workspace, unfiltered.measured(), "count", "lhs_count")
        return _too_high("confidence", search.min_confidence, best)
    best = _best(apriori.workspace, rules.measured(), "count * baskets", "lhs_count * rhs_count")
    if best < min_lift:
        return _too_high("lift", min_lift, best)
    return "No rule passes `having`. Without it there are some."


def _best(workspace: Workspace, rules: Table | Query, above: str, below: str) -> Fraction:
    asked = inline(
        "best",
        "SELECT $a, $b FROM $rules AS r ORDER BY $a / $b DESC LIMIT 1",
        a=sql(above),
        b=sql(below),
        rules=rules,
    )
    return Fraction(*workspace.fetch_row(asked))


def _too_high(measure: str, asked: Fraction, best: Fraction) -> str:
    keyword = f"min_{measure}"
    return f"No rule reaches `{keyword}={float(asked):g}`. `{keyword}={_rounded_down(best)}` would keep the best."


def _rounded_down(number: Fraction) -> str:
    return format(Context(prec=3, rounding=ROUND_FLOOR).divide(number.numerator, number.denominator), "f")
