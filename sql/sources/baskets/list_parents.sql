-- In a hierarchy of children and parents, those $related children that are categories: no item of the $lines has
-- their $text. They get the $name that categories have. One row is one category and its parent.
SELECT ($name || r.item) COLLATE "C" AS item, r.category
FROM $related AS r
ANTI JOIN (SELECT DISTINCT $text AS item FROM $lines AS l) AS l ON l.item = r.item
