-- One row is one class among the $rows, with its weight.
SELECT label, CAST(SUM(weight) AS BIGINT) AS weight
FROM $rows AS r
GROUP BY label
