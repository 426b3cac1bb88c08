-- Add the measures of interest to the counts of the $rules; docs/association.md defines them.
-- $excess is count * baskets - lhs_count * rhs_count, which is 0 when the two sides are independent.
-- One row is one rule.
SELECT
  r.*,
  CAST(count AS DOUBLE) / baskets AS support,
  CAST(count AS DOUBLE) / lhs_count AS confidence,
  CAST(count * baskets AS DOUBLE) / (lhs_count * rhs_count) AS lift,
  CAST($excess AS DOUBLE) / (baskets * baskets) AS leverage,
  CASE
    WHEN rhs_count = baskets THEN 1
    WHEN count = lhs_count THEN CAST('Infinity' AS DOUBLE)
    ELSE CAST(lhs_count * (baskets - rhs_count) AS DOUBLE) / (baskets * (lhs_count - count))
  END AS conviction,
  CAST(count AS DOUBLE) / (lhs_count + rhs_count - count) AS jaccard,
  CAST(count AS DOUBLE) / SQRT(CAST(lhs_count * rhs_count AS DOUBLE)) AS cosine,
  CAST(count * (lhs_count + rhs_count) AS DOUBLE) / (2 * lhs_count * rhs_count) AS kulczynski,
  CASE
    WHEN $excess > 0 THEN CAST($excess AS DOUBLE) / (lhs_count * (baskets - rhs_count))
    ELSE CAST($excess AS DOUBLE) / (lhs_count * rhs_count)
  END AS certainty,
  CASE
    WHEN $excess = 0 THEN 0
    ELSE CAST($excess AS DOUBLE) / GREATEST(count * (baskets - lhs_count), lhs_count * (rhs_count - count))
  END AS zhang
FROM $rules AS r
