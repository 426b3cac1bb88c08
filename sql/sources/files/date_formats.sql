-- Which date formats fit a column of $cells. $value is its text; $tests has a test of `cell` for each format.
-- The one row holds an example, then whether each format fits every cell.
SELECT MIN(cell), $tests
FROM (SELECT DISTINCT $value AS cell FROM $cells AS c) AS d
WHERE cell IS NOT NULL
