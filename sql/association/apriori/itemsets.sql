-- The published `_itemsets`: the $itemsets of every level, with the $by columns of their $groups.
-- One row is one frequent itemset.
SELECT
  $by,
  CAST(i.itemset_id AS BIGINT) AS itemset_id,
  LIST_SORT(i.items) AS items,
  i.size,
  i.count,
  CAST(i.count AS DOUBLE) / g.baskets AS support
FROM $itemsets AS i
JOIN $groups AS g ON g.group_id = i.group_id
