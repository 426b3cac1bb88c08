-- The record $number among the $records, and those that it must be told from: any with a class outside its $labels.
-- One row is one record, with its $words. The chosen one has outcome 1, and the others 0.
SELECT $words, label, count, number, number + CASE WHEN number = $number THEN 4294967296 ELSE 0 END AS record_id
FROM $records AS r
WHERE number = $number OR label NOT IN ($labels)
