-- Send the $rows at each node, which is a part, down its $branches, of which several may lead to one child.
-- $splits has each node's attribute, and its cut if it has one; $rank reads that attribute. A missing value goes down
-- to every child, by the one branch that has the child's share of its weight.
-- One row is one example, or a fraction of one, with its $columns, at one node of the next level.
WITH at_nodes AS (
  SELECT r.*, s.cut, $rank AS tested
  FROM $rows AS r
  JOIN $splits AS s ON s.part = r.part
)
SELECT $columns, n.label, b.child AS part, n.weight
FROM at_nodes AS n
JOIN $branches AS b
  ON b.part = n.part AND b.outcome = CASE WHEN n.cut IS NULL THEN n.tested WHEN n.tested > n.cut THEN 1 ELSE 0 END
WHERE n.tested IS NOT NULL
UNION ALL
SELECT $columns, n.label, b.child, CAST(FLOOR(n.weight * b.share) AS BIGINT)
FROM at_nodes AS n
JOIN $branches AS b ON b.part = n.part AND b.share > 0
WHERE n.tested IS NULL AND n.weight * b.share >= 1
