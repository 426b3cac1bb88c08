-- The $rows of the growing set that a rule $covers so far. Rules that grow side by side each have a $part.
-- One row is one example; `positive` is its weight if it has the class $label.
SELECT $part AS part, codes, weight, CASE WHEN label = $label THEN weight ELSE 0 END AS positive
FROM $rows AS r
WHERE $covers AND $is_growing
