-- Add up the $product of the $vectors of each of the $pairs, block by block, as whole numbers of a small $unit.
-- One row is one pair that chance would put in at $least so many baskets, in the category where the two sell the most.
WITH sums AS (
  SELECT p.group_id, p.a, p.b, p.category, p.lines, SUM(CAST(FLOOR($product * $unit) AS BIGINT)) / $unit AS expected
  FROM $pairs AS p
  JOIN $vectors AS x ON x.code = p.a
  JOIN $vectors AS y ON y.code = p.b AND y.block = x.block
  GROUP BY p.group_id, p.a, p.b, p.category, p.lines
), likely AS (
  SELECT *, ROW_NUMBER() OVER (PARTITION BY a, b ORDER BY lines DESC, category) AS copy FROM sums WHERE expected >= $least
)
SELECT group_id, a, b, category, expected FROM likely WHERE copy = 1
