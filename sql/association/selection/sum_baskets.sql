-- Add up the $amounts of all the $lines of the $holders of each of the $nodes.
-- One row is one set, with its $totals under their $names.
WITH baskets AS (
  SELECT basket_id, SUM($amounts) AS $amounts FROM $lines AS l GROUP BY basket_id
)
SELECT n.set_id, $totals AS $names
FROM $nodes AS n
JOIN $holders AS h ON h.node_id = n.node_id
JOIN baskets AS b ON b.basket_id = h.basket_id
GROUP BY n.set_id
