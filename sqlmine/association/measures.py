"""The measures of a rule, from its four counts. docs/association.md defines them.

Each is one division of exact integers, or by an exact root. A measure that equals a threshold is therefore
the very double that the threshold is, and comparing doubles keeps thresholds inclusive.
"""

from __future__ import annotations

from fractions import Fraction

from sqlmine.engines.queries import Node, named, sql

COUNTS = ("count", "lhs_count", "rhs_count", "baskets")


def _ratio(above: str, below: str) -> str:
    return f"CAST({above} AS DOUBLE) / NULLIF({below}, 0)"


# The rule is A => B: {a} and {b} count the baskets of each side, and {d} is 0 when the sides are independent.
MEASURES = {
    "support": _ratio("count", "baskets"),
    "confidence": _ratio("count", "{a}"),
    "lift": _ratio("count * baskets", "{a} * {b}"),
    "leverage": _ratio("{d}", "baskets * baskets"),
    "conviction": (
        "CASE WHEN {a} = 0 THEN NULL WHEN {b} = baskets THEN 1 WHEN count = {a} THEN CAST('Infinity' AS DOUBLE)"
        f" ELSE {_ratio('{a} * (baskets - {b})', 'baskets * ({a} - count)')} END"
    ),
    "jaccard": _ratio("count", "{a} + {b} - count"),
    "cosine": _ratio("count", "SQRT(CAST({a} * {b} AS DOUBLE))"),
    "kulczynski": _ratio("count * ({a} + {b})", "2 * {a} * {b}"),
    "certainty": _ratio("{d}", "{a} * CASE WHEN {d} > 0 THEN baskets - {b} ELSE {b} END"),
    "zhang": f"COALESCE({_ratio('{d}', 'GREATEST(count * (baskets - {a}), {a} * ({b} - count))')}, 0)",
}


def measure(name: str, *, reverse: bool = False) -> Node:
    """With `reverse`, that of the rule B => A."""
    a, b = ("rhs_count", "lhs_count") if reverse else ("lhs_count", "rhs_count")
    return sql(MEASURES[name].format(a=a, b=b, d="count * baskets - lhs_count * rhs_count"))


def all_measures() -> list[Node]:
    return [named(measure(name), name) for name in MEASURES]


def reaches(name: str, least: Fraction | Node, *, reverse: bool = False) -> Node:
    threshold = float(least) if isinstance(least, Fraction) else least
    return sql("($measure) >= $least", measure=measure(name, reverse=reverse), least=threshold)
