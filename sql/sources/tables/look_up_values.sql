-- One row is one entry of the $dictionary whose attribute and rank are $wanted, with its value in one of the $slots.
SELECT d.attribute, d.rank, $slots
FROM $dictionary AS d
SEMI JOIN $wanted AS w ON w.attribute = d.attribute AND w.rank = d.rank
