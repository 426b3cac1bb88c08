-- Fisher's exact test for the $rules: the chance of at least `count` baskets with both sides, were they independent.
-- The tail that leads away from the mean is summed, for as many terms as matter. $log_term is the logarithm of the
-- chance of exactly `k`. One row is one set of four counts, with its p-value.
WITH tables AS (
  SELECT *, CASE WHEN count * baskets > lhs_count * rhs_count THEN 1 ELSE -1 END AS direction
  FROM (SELECT DISTINCT count, lhs_count, rhs_count, baskets FROM $rules AS r) AS different
), tails AS (
  SELECT
    *,
    CASE WHEN direction = 1 THEN count ELSE count - 1 END AS first_k,
    CASE
      WHEN direction = 1 THEN LEAST(lhs_count, rhs_count) - count
      ELSE count - 1 - GREATEST(lhs_count + rhs_count - baskets, 0)
    END AS further_terms,
    -- No term is more than this share of the one before it.
    CASE
      WHEN direction = 1
      THEN CAST(lhs_count - count + 1 AS DOUBLE) * (rhs_count - count + 1)
        / count / (baskets - lhs_count - rhs_count + count)
      ELSE 1
    END AS decay
  FROM tables
), terms AS (
  SELECT
    count, lhs_count, rhs_count, baskets, direction, first_k,
    UNNEST(GENERATE_SERIES(0, CAST(LEAST(
      further_terms,
      30 + 7 * SQRT(CAST(lhs_count AS DOUBLE) * rhs_count / baskets),
      1 + 25 / GREATEST(-LN(decay), 1e-9)
    ) AS INT))) AS step
  FROM tails
  WHERE further_terms >= 0
), logs AS (
  SELECT count, lhs_count, rhs_count, baskets, direction, $log_term AS log_term
  FROM (SELECT *, first_k + direction * step AS k FROM terms) AS each_k
)
SELECT
  count, lhs_count, rhs_count, baskets,
  GREATEST((1 - direction) / 2 + direction * SUM(CASE WHEN log_term > -700 THEN EXP(log_term) ELSE 0 END), 0) AS p_value
FROM logs
GROUP BY count, lhs_count, rhs_count, baskets, direction
