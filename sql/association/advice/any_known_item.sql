-- The one row, if any, says that one of the $items is in a $lookup table, by its $text.
SELECT 1 AS found
FROM (SELECT $text AS text FROM $items AS i) AS i
JOIN $lookup AS l ON l.item = i.text
LIMIT 1
