-- The rules with one item on the right: each of the $itemsets, split by one of its $subsets.
-- One row is one rule that $is_confident.
SELECT
  s.itemset_id, s.subset_id AS lhs_id, s.item_id AS rhs_id, s.item_id AS last_item_id,
  whole.count, lhs.count AS lhs_count
FROM $subsets AS s
JOIN $itemsets AS whole ON whole.itemset_id = s.itemset_id
JOIN $itemsets AS lhs ON lhs.itemset_id = s.subset_id
JOIN $itemsets AS rhs ON rhs.itemset_id = s.item_id
WHERE $is_confident
