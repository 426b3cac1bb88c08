"""A p-value for each rule, and its correction for the number of rules that could have been found."""

from sqlmine.association.factorials import log_factorials
from sqlmine.association.search import splits
from sqlmine.engines.expressions import case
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
    return sql("$above - $below", above=log_factorials(*margins), below=log_factorials(*cells))
