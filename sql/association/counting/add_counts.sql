-- Add up the $counts that different baskets gave. One row is one candidate that reaches the threshold of its $items.
SELECT c.prefix_id, c.item_id, CAST(SUM(c.count) AS BIGINT) AS count
FROM $counts AS c
JOIN $items AS i ON i.item_id = c.item_id
GROUP BY c.prefix_id, c.item_id, i.min_count
HAVING SUM(c.count) >= i.min_count
