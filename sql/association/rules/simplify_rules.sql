-- Take one more item from each `simpler_id` that the $open rules are being compared with, by its $subsets.
-- Items go in order, so each subset of a left side is met once. One row is one rule and one such subset,
-- and says whether that subset makes one of the $rules that is at least as confident.
SELECT
  o.lhs_id, o.rhs_id, o.count, o.lhs_count, s.subset_id AS simpler_id, s.item_id AS last_item_id,
  COALESCE(r.count * o.lhs_count >= o.count * r.lhs_count, FALSE) AS is_redundant
FROM $open AS o
JOIN $subsets AS s ON s.itemset_id = o.simpler_id AND s.item_id > o.last_item_id AND s.subset_id > 0
LEFT JOIN $rules AS r ON r.lhs_id = s.subset_id AND r.rhs_id = o.rhs_id
