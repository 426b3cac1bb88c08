-- The $lines, and each again for every category that the $hierarchy gives its item, whose $text is the key.
-- One row is one line, with the columns that are $carried.
SELECT $carried, element COLLATE "C" AS item
FROM (
  SELECT $carried, UNNEST(LIST_APPEND(COALESCE(h.categories, CAST([] AS TEXT[])), $text)) AS element
  FROM $lines AS l
  LEFT JOIN (SELECT item AS key, LIST(category) AS categories FROM $hierarchy AS h GROUP BY item) AS h ON h.key = $text
) AS each_level
