-- Add to the pair $counts of the ordinary baskets those of the long ones, by looking up each pair's $larger and
-- $smaller item among their $long_lines. One row is one pair.
WITH extra AS (
  SELECT c.pair, SUM(a.weight) AS count
  FROM $counts AS c
  JOIN $long_lines AS a ON a.code = $larger
  JOIN $long_lines AS b ON b.basket_id = a.basket_id AND b.code = $smaller
  GROUP BY c.pair
)
SELECT c.pair, c.count + COALESCE(e.count, 0) AS count
FROM $counts AS c
LEFT JOIN extra AS e ON e.pair = c.pair
