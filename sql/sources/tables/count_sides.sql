-- Each value in $counts splits the rows whose value is known in two sides: the values up to it, and those above.
-- One row is one value and one class of one part, zero counts included.
WITH counts AS (
  SELECT * FROM $counts AS c WHERE rank > 0
), classes AS (
  SELECT part, attribute, label, SUM(n) AS known FROM counts GROUP BY part, attribute, label
), running AS (
  SELECT
    v.part, v.attribute, v.rank, l.label, l.known,
    SUM(COALESCE(c.n, 0)) OVER (PARTITION BY v.part, v.attribute, l.label ORDER BY v.rank ROWS UNBOUNDED PRECEDING) AS up_to
  FROM (SELECT DISTINCT part, attribute, rank FROM counts) AS v
  JOIN classes AS l ON l.part = v.part AND l.attribute = v.attribute
  LEFT JOIN counts AS c ON c.part = v.part AND c.attribute = v.attribute AND c.rank = v.rank AND c.label = l.label
)
SELECT part, attribute, rank, label, CAST(up_to AS BIGINT) AS first_side, CAST(known - up_to AS BIGINT) AS second_side
FROM running
