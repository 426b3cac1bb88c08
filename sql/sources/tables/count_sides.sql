-- Each value in $counts splits the rows whose value is known in two sides. The first side is the values up
-- to it if the attribute $is_ordered, and otherwise the value alone.
-- One row is one value and one class of one part, zero counts included.
WITH counts AS (
  SELECT * FROM $counts AS c
), dense AS (
  SELECT v.part, v.attribute, v.rank, l.label, COALESCE(c.n, 0) AS n
  FROM (SELECT DISTINCT part, attribute, rank FROM counts) AS v
  JOIN (SELECT DISTINCT part, label FROM counts) AS l ON l.part = v.part
  LEFT JOIN counts AS c ON c.part = v.part AND c.attribute = v.attribute AND c.rank = v.rank AND c.label = l.label
), running AS (
  SELECT
    part, attribute, rank, label, n,
    SUM(n) OVER (PARTITION BY part, attribute, label ORDER BY rank ROWS UNBOUNDED PRECEDING) AS up_to,
    SUM(n) OVER (
      PARTITION BY part, attribute, label ORDER BY rank ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING
    ) AS onward
  FROM dense
  WHERE rank > 0
)
SELECT
  part, attribute, rank, label,
  CAST(CASE WHEN $is_ordered THEN up_to ELSE n END AS BIGINT) AS first_side,
  CAST(CASE WHEN $is_ordered THEN onward - n ELSE up_to + onward - 2 * n END AS BIGINT) AS second_side
FROM running
