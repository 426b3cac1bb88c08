-- Drop the $pairs of $items that are $related in the hierarchy. Pruning then drops every itemset that holds one.
-- One row is one pair with its count.
WITH related AS (
  SELECT LEAST(a.item_id, b.item_id) AS prefix_id, GREATEST(a.item_id, b.item_id) AS item_id
  FROM $related AS r
  JOIN $items AS a ON a.item = r.item
  JOIN $items AS b ON b.item = r.category AND b.group_id = a.group_id
)
SELECT p.*
FROM $pairs AS p
ANTI JOIN related AS r ON r.prefix_id = p.prefix_id AND r.item_id = p.item_id
