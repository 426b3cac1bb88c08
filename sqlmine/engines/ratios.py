"""Thresholds on a ratio of two counts, compared in integers."""

from fractions import Fraction

from sqlmine.engines.expressions import cast
from sqlmine.engines.queries import Sql, sql

_BIGINT = 2**63 - 1


def at_least(numerator: Sql, denominator: Sql, threshold: Fraction) -> Sql:
    """`numerator / denominator >= threshold`, compared in integers."""
    p, q = bounded(threshold).as_integer_ratio()
    return cross_multiplied(numerator, denominator, p, q)


def cross_multiplied(numerator: Sql, denominator: Sql, p: object, q: object) -> Sql:
    a, b, c, d = (cast(term, "DECIMAL(38, 0)") for term in (numerator, q, denominator, p))
    return sql("$a * $b >= $c * $d", a=a, b=b, c=c, d=d)


def bounded(threshold: Fraction) -> Fraction:
    """The least ratio of two BIGINTs that reaches a threshold. The same ratios reach both, and this one's terms
    can multiply a count in 38 digits."""
    threshold = min(threshold, Fraction(_BIGINT))
    if (nearest := threshold.limit_denominator(_BIGINT)) >= threshold:
        return nearest
    p, q = nearest.as_integer_ratio()
    s = _BIGINT - (_BIGINT + pow(p, -1, q)) % q  # the next in the Farey sequence, r / s, has rq - ps = 1
    return Fraction((p * s + 1) // q, s)
