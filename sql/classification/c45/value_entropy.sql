-- How many values each of some $attributes of the $dictionary has, for each number of examples that a value can have.
-- That gives the entropy of its values exactly. One row is one attribute and one such number.
SELECT attribute, examples, COUNT(*) AS size
FROM $dictionary AS d
WHERE attribute IN ($attributes)
GROUP BY attribute, examples
