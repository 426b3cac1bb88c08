-- Add to the pair $counts of the ordinary baskets those of the $giants, by looking each pair up in them.
-- One row is one pair, numbered as list_pairs does with $width.
WITH extra AS (
  SELECT c.pair, SUM(a.weight) AS count
  FROM $counts AS c
  JOIN $giants AS a ON a.code = c.pair // $width
  JOIN $giants AS b ON b.basket_id = a.basket_id AND b.code = c.pair // $width - c.pair % $width
  GROUP BY c.pair
)
SELECT c.pair, c.count + COALESCE(e.count, 0) AS count
FROM $counts AS c
LEFT JOIN extra AS e ON e.pair = c.pair
