-- One row is one of the $rows, with the $names of its itemset's $sums.
SELECT r.*, s.$names
FROM $rows AS r
JOIN $sums AS s ON s.set_id = r.itemset_id
