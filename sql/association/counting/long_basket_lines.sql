-- One row is one item of one of the trimmed $baskets that $is_long, and so has too many pairs to list.
SELECT b.rowid AS basket_id, head, weight, UNNEST(codes) AS code
FROM $baskets AS b
WHERE $is_long
