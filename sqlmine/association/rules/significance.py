"""A p-value for each rule, and its correction for the number of rules that could have been found."""

from math import log, pi

from sqlmine.association.search import splits
from sqlmine.engines.expressions import case, combined
from sqlmine.engines.queries import Query, Relation, Sql, query, sql

CORRECTIONS = {
    "bonferroni": "p_value * tests",
    # Benjamini and Hochberg's. A rule that was not confident counts as a test with the p-value 1.
    "fdr": "MIN(p_value * tests / place) OVER (PARTITION BY group_id ORDER BY p_value DESC)",
}


def with_p_values(
    rules: Relation, itemsets: Query, correction: str, *, longest: int, max_rhs: int | None
) -> Query:
    rules_by_size = (
        (sql("size = $size", size=size), splits(size, max_rhs)) for size in range(2, longest + 1)
    )
    return query(
        "association/rules/adjust_p_values",
        rules=rules,
        p_values=query("association/rules/fisher", rules=rules, log_term=_log_hypergeometric()),
        itemsets=itemsets,
        splits=case(rules_by_size, 0),
        adjusted=sql(CORRECTIONS[correction]),
    )


def _log_hypergeometric() -> Sql:
    margins = ["lhs_count", "rhs_count", "baskets - lhs_count", "baskets - rhs_count"]
    cells = ["baskets", "k", "lhs_count - k", "rhs_count - k", "baskets - lhs_count - rhs_count + k"]
    above, below = (combined("+", [_log_factorial(sql(each)) for each in part]) for part in (margins, cells))
    return sql("$above - $below", above=above, below=below)


def _log_factorial(n: Sql) -> Sql:
    """Neither PostgreSQL nor Spark has LGAMMA. This is Stirling's series, from n + 7 to be right for small n too."""
    return sql(
        "($x - 0.5) * LN($x) - $x + $constant + (1 - (1 - 1 / (3.5 * $x * $x)) / (30 * $x * $x)) / (12 * $x)"
        " - LN(($x - 1) * ($x - 2) * ($x - 3) * ($x - 4) * ($x - 5) * ($x - 6))",
        x=sql("CAST($n + 7 AS DOUBLE)", n=n),
        constant=log(2 * pi) / 2,
    )
