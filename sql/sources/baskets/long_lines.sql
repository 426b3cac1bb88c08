-- A $source with one item a row, under our own $names.
-- One row is one line, unless it $is_skipped: what is $carried, such as the basket's key, and the $item.
SELECT $carried AS $names, $item AS item
FROM $source AS s
WHERE NOT $is_skipped
