-- Items made of several $parts can run together when a part $has_sign '='.
-- The one row, if any, is an $item that different rows of $source would make from different parts.
SELECT item
FROM (SELECT $item AS item FROM $source AS s WHERE $has_sign GROUP BY $parts) AS items
WHERE item IS NOT NULL
GROUP BY item
HAVING COUNT(*) > 1
LIMIT 1
