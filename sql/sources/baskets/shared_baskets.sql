-- The one row, if any, holds the $keys of the first basket that has several $owners.
SELECT $keys FROM $owners AS o GROUP BY group_id, $keys HAVING COUNT(*) > 1 ORDER BY $keys LIMIT 1
