-- The one row, if any, is an item that has several of the $names.
SELECT item FROM $names AS n GROUP BY item HAVING COUNT(*) > 1 LIMIT 1
