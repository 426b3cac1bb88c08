-- One row is one of the $itemsets, if by the $counts it has at least the $least number of customers.
SELECT i.*, COALESCE(c.customers, 0) AS customers
FROM $itemsets AS i
LEFT JOIN $counts AS c ON c.itemset_id = i.itemset_id
WHERE COALESCE(c.customers, 0) >= $least
