-- Find the cells that are no dates in a column of $cells, whose text is $value. $year is that of a `cell`, if it has one.
-- One row is one such text, with how often it occurs. There are at most $most.
SELECT cell, times
FROM (SELECT $value AS cell, COUNT(*) AS times FROM $cells AS c GROUP BY 1) AS d
WHERE cell IS NOT NULL AND COALESCE($year, 0) <= 999
LIMIT $most
