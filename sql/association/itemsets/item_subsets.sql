-- Where link_subsets starts: without its item, each of the frequent $items is its group's empty set.
-- One row is one item.
SELECT itemset_id, item_id, parent_id AS subset_id
FROM $items AS i
