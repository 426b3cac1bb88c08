-- The $counts of the attributes that may make a test at a node: not $is_ordered, and with two labels of the $least
-- weight, or with enough to pool: twice that in all, and the $mean a label. What weighs nothing is left out.
-- One row is one class in one branch of one test.
WITH labels AS (
  SELECT * FROM $counts AS c WHERE rank > 0 AND n > 0 AND NOT $is_ordered
), tests AS (
  SELECT part, attribute
  FROM (SELECT part, attribute, SUM(n) AS n FROM labels GROUP BY part, attribute, rank) AS branches
  GROUP BY part, attribute
  HAVING COUNT(*) >= 2
    AND (COUNT(*) FILTER (WHERE n >= $least) >= 2 OR (SUM(n) >= 2 * $least AND SUM(n) >= COUNT(*) * $mean))
)
SELECT l.part, l.attribute, l.rank, l.label, l.n
FROM labels AS l
SEMI JOIN tests AS t ON t.part = l.part AND t.attribute = l.attribute
