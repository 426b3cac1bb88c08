-- The join step: two $itemsets that differ only in their last items make a candidate one larger.
-- One row is one candidate: the first itemset as its prefix, plus the second one's last item.
SELECT p.itemset_id AS prefix_id, q.item_id, p.anchor_id, p.group_id
FROM $itemsets AS p
JOIN $itemsets AS q ON q.parent_id = p.parent_id AND p.item_id < q.item_id
