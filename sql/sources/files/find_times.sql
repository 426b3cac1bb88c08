-- The one row holds an example of a column of $cells, whose text is $value; whether any cell has a time of day; and
-- whether most are $zoned.
SELECT MIN($value), BOOL_OR(CONTAINS($value, ':')), AVG(CAST(REGEXP_MATCHES($value, $zoned) AS INT)) > 0.5
FROM $cells AS c
