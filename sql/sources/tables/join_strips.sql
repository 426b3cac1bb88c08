-- Put the $ranks of a wide table together again, from the $strips of its numbered $rows. The join is repeated for
-- each strip, under its one of the $aliases. One row is one example.
SELECT $ranks, label, weight
FROM $rows AS r
JOIN $strips AS $aliases USING (row_id)
