"""The measures of a rule, each a ratio of integers made of its four counts. docs/association.md defines them."""

import re
from fractions import Fraction
from statistics import NormalDist
from typing import NamedTuple

from sqlmine.engines.expressions import cast, column, named
from sqlmine.engines.queries import Sql, sql
from sqlmine.engines.ratios import bounded, cross_multiplied

COUNTS = ("count", "lhs_count", "rhs_count", "baskets")
_RATIO = "CAST({above} AS DOUBLE) / NULLIF({below}, 0)"
# Doubles that differ by more than this, relatively, are in the same order as the exact numbers.
_CLEAR = 1e-9


class _Measure(NamedTuple):
    #: The two terms of its ratio: whole numbers that fit a BIGINT.
    above: str
    below: str
    #: The published column, where that is more than the ratio.
    value: str = _RATIO
    #: The ratio is the measure to this power.
    power: int = 1


# The rule is A => B: {a} and {b} count the baskets of each side, and {d} is 0 when the sides are independent.
MEASURES = {
    "support": _Measure("count", "baskets"),
    "confidence": _Measure("count", "{a}"),
    "lift": _Measure("count * baskets", "{a} * {b}"),
    "leverage": _Measure("{d}", "baskets * baskets"),
    "conviction": _Measure(
        "CASE WHEN {b} = baskets THEN 1 ELSE {a} * (baskets - {b}) END",
        "CASE WHEN {b} = baskets THEN 1 ELSE baskets * ({a} - count) END",
        f"CASE WHEN {{a}} > 0 THEN COALESCE({_RATIO}, CAST('Infinity' AS DOUBLE)) END",
    ),
    "jaccard": _Measure("count", "{a} + {b} - count"),
    "cosine": _Measure(
        "count * count",
        "{a} * {b}",
        "CAST(count AS DOUBLE) / NULLIF(SQRT(CAST({below} AS DOUBLE)), 0)",
        power=2,
    ),
    "kulczynski": _Measure("count * ({a} + {b})", "2 * {a} * {b}"),
    "certainty": _Measure("{d}", "{a} * CASE WHEN {d} > 0 THEN baskets - {b} ELSE {b} END"),
    "zhang": _Measure(
        "{d}", "GREATEST(count * (baskets - {a}), {a} * ({b} - count))", f"COALESCE({_RATIO}, 0)"
    ),
}

#: Those and `lift_low`, which is no ratio, so no threshold can be exact on it.
RANKINGS = (*MEASURES, "lift_low")
# The lower end of Wilson's interval, as the product of its two ends over the upper one, which cancels no digits.
_LIFT_LOW = (
    "2 * $c * $c / NULLIF(lhs_count * (2 * $c + $z * $z + $z * SQRT($z * $z + 4 * $c * (lhs_count - $c)"
    " / NULLIF(lhs_count, 0))), 0) * baskets / NULLIF(rhs_count, 0)"
)


class Least(NamedTuple):
    """A threshold on a measure: as a double, and as the exact p / q that its ratio must reach."""

    value: object
    p: object
    q: object

    @classmethod
    def of(cls, name: str, threshold: Fraction) -> Least:
        on_ratio = threshold * abs(threshold) ** (MEASURES[name].power - 1)
        return cls(float(bounded(threshold)), *bounded(on_ratio).as_integer_ratio())


def _spelt(name: str, template: str, reverse: bool = False, of: str = "") -> Sql:
    a, b = ("rhs_count", "lhs_count") if reverse else ("lhs_count", "rhs_count")
    sides = {"a": a, "b": b, "d": "(count * baskets - lhs_count * rhs_count)"}
    above, below = (term.format(**sides) for term in MEASURES[name][:2])
    return sql(re.sub(rf"\b(?={'|'.join(COUNTS)})", of, template.format(above=above, below=below, **sides)))


def measure(name: str, of: str = "") -> Sql:
    """Or one of the counts. For a ratio, `of` is a prefix that the columns of the counts have."""
    if name in COUNTS:
        return column(of + name)
    if name == "lift_low":
        return sql(_LIFT_LOW, c=cast(sql("count"), "DOUBLE"), z=cast(NormalDist().inv_cdf(0.975), "DOUBLE"))
    return _spelt(name, MEASURES[name].value, of=of)


def all_measures() -> list[Sql]:
    return [named(measure(name), name) for name in RANKINGS]


def ranking(name: str) -> Sql:
    """What to sort by for a column. Equal measures tie, which their rounded roots may not."""
    return _spelt(name, _RATIO) if name in MEASURES and MEASURES[name].power > 1 else column(name)


def reaches(name: str, least: Fraction | Least, *, reverse: bool = False, is_stored: bool = False) -> Sql:
    """Doubles decide, but for a near tie, which is settled in integers.

    With `reverse`, for the rule B => A. `is_stored` says that the rows have a column for the measure of A => B.
    """
    least = Least.of(name, least) if isinstance(least, Fraction) else least
    above, below, value = (
        _spelt(name, each, reverse) for each in ("{above}", "{below}", MEASURES[name].value)
    )
    return sql(
        "CASE WHEN ABS($value - $least) > $clear * ABS($least) THEN $value > $least ELSE $exactly END",
        value=column(name) if is_stored and not reverse else value,
        least=least.value,
        clear=_CLEAR,
        exactly=cross_multiplied(above, below, least.p, least.q),
    )
