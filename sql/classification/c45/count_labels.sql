-- The $counts of the attributes that make a test at a node: not $is_ordered, and with two branches of $least.
-- One row is one class in one branch of one test.
WITH labels AS (
  SELECT * FROM $counts AS c WHERE rank > 0 AND NOT $is_ordered
), tests AS (
  SELECT part, attribute
  FROM (SELECT part, attribute FROM labels GROUP BY part, attribute, rank HAVING SUM(n) >= $least) AS branches
  GROUP BY part, attribute
  HAVING COUNT(*) >= 2
)
SELECT l.part, l.attribute, l.rank, l.label, l.n
FROM labels AS l
SEMI JOIN tests AS t ON t.part = l.part AND t.attribute = l.attribute
