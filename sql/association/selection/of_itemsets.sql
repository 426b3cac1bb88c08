-- One row is one of the $rows, which are rules or itemsets, whose itemset is also among the $itemsets.
SELECT r.*
FROM $rows AS r
SEMI JOIN $itemsets AS i ON i.itemset_id = r.itemset_id
