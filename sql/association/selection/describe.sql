-- The $itemsets as they are published. One row is one itemset, with its support in its own one of the $groups, and $more
-- of its columns.
SELECT
  i.group_id,
  CAST(i.itemset_id AS BIGINT) AS itemset_id,
  i.items,
  i.size,
  i.count,
  CAST(i.count AS DOUBLE) / g.baskets AS support,
  i.$more
FROM $itemsets AS i
JOIN $groups AS g ON g.group_id = i.group_id
