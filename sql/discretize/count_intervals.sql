-- The $counts of each value, with each of the $intervals that are still open as a part.
-- One row is one value and one class within one interval.
SELECT i.part, c.attribute, c.rank, c.label, c.n
FROM $counts AS c
JOIN $intervals AS i ON i.attribute = c.attribute AND c.rank BETWEEN i.first_rank AND i.last_rank
