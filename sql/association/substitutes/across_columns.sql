-- One row is one of the $pairs, unless its $items are two values of one column, which could never meet.
SELECT p.*
FROM $pairs AS p
JOIN $items AS x ON x.code = p.a
JOIN $items AS y ON y.code = p.b
WHERE SPLIT_PART(x.item, '=', 1) <> SPLIT_PART(y.item, '=', 1)
