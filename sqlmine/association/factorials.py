"""The logarithms of factorials, of which the exact tests are made."""

from math import log, pi

from sqlmine.engines.expressions import combined
from sqlmine.engines.queries import Sql, sql

#: A p-value is good to about seven digits, and one that equals its threshold must pass.
P_SLACK = 1 + 1e-7


def log_factorials(*numbers: str) -> Sql:
    """Of their product. Each is an expression of our own."""
    return combined("+", [_log_factorial(sql(each)) for each in numbers])


def _log_factorial(n: Sql) -> Sql:
    """Neither PostgreSQL nor Spark has LGAMMA. This is Stirling's series, from n + 7 to be right for small n too."""
    return sql(
        "($x - 0.5) * LN($x) - $x + $constant + (1 - (1 - 1 / (3.5 * $x * $x)) / (30 * $x * $x)) / (12 * $x)"
        " - LN(($x - 1) * ($x - 2) * ($x - 3) * ($x - 4) * ($x - 5) * ($x - 6))",
        x=sql("CAST($n + 7 AS DOUBLE)", n=n),
        constant=log(2 * pi) / 2,
    )
