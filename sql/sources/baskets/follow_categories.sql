-- One step up a table of $parents, from what has been $reached: a category that is no item has its own categories.
-- One row is one item or category, and one category above it.
SELECT item, category FROM $reached AS r
UNION
SELECT r.item, p.category
FROM $reached AS r
JOIN $parents AS p ON p.item = r.category
