-- Count the $candidates: add up those $masks of the prefix that have the item's bit in $partners. With one word,
-- $holds_item is `m.w0 & a.w0 <> 0`. One row is one candidate that is in at least one basket.
WITH asked AS (
  SELECT c.prefix_id, p.*
  FROM $candidates AS c
  JOIN $partners AS p ON p.anchor_id = c.anchor_id AND p.item_id = c.item_id
)
SELECT a.prefix_id, a.item_id, CAST(SUM(m.weight) AS BIGINT) AS count
FROM $masks AS m
JOIN asked AS a ON a.prefix_id = m.itemset_id
WHERE $holds_item
GROUP BY a.prefix_id, a.item_id
