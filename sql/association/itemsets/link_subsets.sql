-- Link each of the $itemsets to its subsets one smaller, among the $parents. Without its last item it is
-- its parent; without another, it is one of the $parents_subsets plus that last item.
-- One row says that `itemset_id` without `item_id` is `subset_id`.
SELECT i.itemset_id, s.item_id, subset.itemset_id AS subset_id
FROM $itemsets AS i
JOIN $parents_subsets AS s ON s.itemset_id = i.parent_id
JOIN $parents AS subset ON subset.parent_id = s.subset_id AND subset.item_id = i.item_id
UNION ALL
SELECT itemset_id, item_id, parent_id
FROM $itemsets AS i
