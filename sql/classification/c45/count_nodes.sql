-- One row is one class among the $rows at one node of the tree, which is a part, with its weight.
SELECT part, label, CAST(SUM(weight) AS BIGINT) AS weight
FROM $rows AS r
GROUP BY part, label
