"""Brute force for itemsets and rules, and ways to hand baskets over."""

from collections import Counter
from fractions import Fraction
from itertools import combinations

import pandas as pd

LONG = {"basket": "basket", "item": "item"}
#: The itemsets of the two baskets {a, b} and {a}.
AB = {("a",): 2, ("b",): 1, ("a", "b"): 1}


def lines(baskets):
    return [(number, item) for number, basket in enumerate(baskets) for item in basket]


def frame(baskets):
    return pd.DataFrame(lines(baskets), columns=["basket", "item"])


def subsets(items, least=1, most=None):
    items = sorted(set(items))
    return [part for size in range(least, (most or len(items)) + 1) for part in combinations(items, size)]


def brute_itemsets(baskets, min_count, max_length=None):
    counts = Counter(part for basket in baskets for part in subsets(basket, most=max_length))
    return {items: count for items, count in counts.items() if count >= min_count}


def brute_rules(itemsets, min_confidence=0, max_rhs=None):
    """(lhs, rhs) -> (count, lhs_count, rhs_count)"""
    rules = {}
    for items, count in itemsets.items():
        for rhs in subsets(items, most=max_rhs):
            lhs = tuple(item for item in items if item not in rhs)
            if lhs and Fraction(count, itemsets[lhs]) >= Fraction(str(min_confidence)):
                rules[lhs, rhs] = (count, itemsets[lhs], itemsets[rhs])
    return rules


def itemsets_of(result):
    return unique(
        (tuple(items), count) for items, count in result.rows("itemsets", names=("items", "count"))[1]
    )


def rules_of(result):
    _, rows = result.rows("rules", names=("lhs", "rhs", "count", "lhs_count", "rhs_count"))
    return unique(((tuple(lhs), tuple(rhs)), tuple(counts)) for lhs, rhs, *counts in rows)


def unique(pairs):
    pairs = list(pairs)
    assert len(dict(pairs)) == len(pairs), "a row is repeated"
    return dict(pairs)
