-- Move one more item from the left to the right of the confident $rules. That can only lower the
-- confidence, so no other rule needs extending. Items move in order, so each rule is made once.
-- Both new sides are looked up: the left among the $subsets, the right among the $itemsets.
-- One row is one rule that $is_confident.
SELECT
  whole.itemset_id, s.subset_id AS lhs_id, rhs.itemset_id AS rhs_id, s.item_id AS last_item_id,
  whole.count, lhs.count AS lhs_count
FROM $rules AS whole
JOIN $subsets AS s ON s.itemset_id = whole.lhs_id AND s.item_id > whole.last_item_id
JOIN $itemsets AS lhs ON lhs.itemset_id = s.subset_id
JOIN $itemsets AS rhs ON rhs.parent_id = whole.rhs_id AND rhs.item_id = s.item_id
WHERE $is_confident
