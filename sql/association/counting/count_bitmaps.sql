-- Count the $candidates: the $shared bits of their prefix's $bitmaps and their last item's, among the $items,
-- in the $same_block. One row is one candidate whose two parts have a block in common.
SELECT c.prefix_id, c.item_id, CAST(SUM(m.weight * $shared) AS BIGINT) AS count
FROM $bitmaps AS m
JOIN $candidates AS c ON c.prefix_id = m.itemset_id
JOIN $items AS i ON $same_block
GROUP BY c.prefix_id, c.item_id
