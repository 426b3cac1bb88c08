-- The $lines with their $amounts, under the ids of the $baskets with the $same_key, and the codes of the $items that
-- each $matches. One row is one line.
SELECT b.basket_id, i.code, l.row_id, $amounts
FROM $lines AS l
JOIN $items AS i ON $matches
JOIN $baskets AS b ON b.group_id = i.group_id AND $same_key
