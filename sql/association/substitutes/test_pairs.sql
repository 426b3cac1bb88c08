-- The lower tail of Poisson's distribution for the $pairs, for as many terms as matter, with the $log_factorial of `k`.
-- The tail is at least its first term, which rules most pairs out. One row is one whose adjusted p-value is within $max_p.
WITH rare AS (
  SELECT
    *,
    CAST(LEAST(30 + 7 * SQRT(expected), 2 + 25 / GREATEST(LN(expected / GREATEST(k, 0.5)), 1e-9)) AS BIGINT) AS further_terms
  FROM (SELECT *, count AS k FROM $pairs AS p WHERE count < expected) AS p
  WHERE k * LN(expected) - expected - $log_factorial <= LN(GREATEST($max_p / tests, 1e-300)) OR $max_p >= 1
), terms AS (
  SELECT *, k * LN(expected) - expected - $log_factorial AS log_term
  FROM (
    SELECT
      group_id, a, b, category, expected, count, tests,
      UNNEST(GENERATE_SERIES(GREATEST(count - further_terms, 0), count)) AS k
    FROM rare
  ) AS each_k
), tails AS (
  SELECT
    group_id, a, b, category, expected, count, tests,
    SUM(CASE WHEN log_term > -700 THEN EXP(log_term) ELSE 0 END) AS p_value
  FROM terms
  GROUP BY group_id, a, b, category, expected, count, tests
)
SELECT *, LEAST(p_value * tests, 1) AS p_adjusted FROM tails WHERE LEAST(p_value * tests, 1) <= $max_p
