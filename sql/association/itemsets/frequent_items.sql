-- Level 1: the items whose $counts reach the threshold, numbered in the $order in which they are joined.
-- An itemset is its parent plus one later item. The parent of a single item stands for its group.
-- One row is one frequent item, which is also an itemset with the same id.
WITH numbered AS (
  SELECT *, CAST(ROW_NUMBER() OVER (ORDER BY group_id, $order) AS INT) AS item_id
  FROM $counts AS c
  WHERE count >= min_count
)
SELECT
  item_id AS itemset_id, -group_id AS parent_id, item_id, item_id AS anchor_id, group_id, item AS m1, count,
  marks, item, code, place, head_bit, lines, min_count, baskets
FROM numbered
