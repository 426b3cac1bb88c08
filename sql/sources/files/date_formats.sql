-- Which date formats fit a column of $cells. $value is its text; $tests has a test of `cell` for each format.
-- The one row holds an example, whether any cell has a time of day, then whether each format fits every cell.
SELECT MIN(cell), BOOL_OR(CONTAINS(cell, ':')), $tests
FROM (SELECT DISTINCT $value AS cell FROM $cells AS c) AS d
WHERE cell IS NOT NULL
