-- A $source with one item a row, under our own names.
-- One row is one line: the basket's $keys, its $groups and the $item.
SELECT $keys, $groups, $item AS item
FROM $source AS s
WHERE NOT $is_skipped
