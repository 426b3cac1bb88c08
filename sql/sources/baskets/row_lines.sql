-- A $source with a list of $items a row, under our own $names. A row that $is_skipped gives none. $item reads one
-- `element` of the list.
-- One row is one line: what is $carried, such as the basket's key, and an item, which is NULL only if $keeps_null.
WITH baskets AS (
  SELECT $carried AS $names, $items AS elements FROM $source AS s WHERE NOT $is_skipped
), elements AS (
  SELECT $names, UNNEST(elements) AS element FROM baskets
)
SELECT $names, $item AS item
FROM elements
WHERE $keeps_null OR $item IS NOT NULL
