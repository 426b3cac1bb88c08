-- One row is one of the $items in one category, with the number of the $lines of the $same_item that say so.
SELECT i.code, l.category, COUNT(*) AS lines
FROM $lines AS l
JOIN $items AS i ON $same_item
WHERE l.category IS NOT NULL
GROUP BY i.code, l.category
