-- The one row, if any, says that a $key is in several of the $rows that agree on the $by columns.
SELECT 1 AS found FROM $rows AS r WHERE $key IS NOT NULL GROUP BY $key, $by HAVING COUNT(*) > 1 LIMIT 1
