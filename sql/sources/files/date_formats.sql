-- Which date formats fit a column of $cells, whose text is $value. $years has the year of a `cell` in each format, under
-- one of the $names. %Y also takes two digits, as a year of the first century, which is no fit.
-- The one row holds, for each format, the last year, or 0 unless it fits every cell; NULL if there is none.
SELECT COALESCE(MAX($names), 0) * MIN(CAST(COALESCE($names > 999, FALSE) AS INT))
FROM (SELECT $years AS $names FROM (SELECT DISTINCT $value AS cell FROM $cells AS c) AS d WHERE cell IS NOT NULL) AS y
