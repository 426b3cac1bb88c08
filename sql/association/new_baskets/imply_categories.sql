-- One row is one of the $items that is none of the $categories, with its own code again or that of one of its categories.
WITH own AS (
  SELECT i.* FROM $items AS i ANTI JOIN $categories AS h ON h.category = i.text WHERE i.text IS NOT NULL
)
SELECT code, code AS new_code FROM own
UNION ALL
SELECT i.code, above.code
FROM own AS i
JOIN $categories AS h ON h.item = i.text
JOIN $items AS above ON above.group_id = i.group_id AND above.text = h.category
