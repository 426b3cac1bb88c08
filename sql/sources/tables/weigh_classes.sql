-- One row is one class among the $rows, in order: its label, its rows and their $weight.
SELECT label, COUNT(*) AS examples, CAST(SUM($weight) AS BIGINT) AS weight
FROM $rows AS r
GROUP BY label
ORDER BY label
