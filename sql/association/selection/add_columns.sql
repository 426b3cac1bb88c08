-- One row is one of the $rows, with the columns $names of its itemset among the $sets.
SELECT r.*, s.$names
FROM $rows AS r
JOIN $sets AS s ON s.set_id = r.itemset_id
