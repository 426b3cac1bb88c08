-- The one row holds an example of a column of $cells, whose text is $value; whether any cell has a time of day; and
-- whether all are $zoned.
SELECT MIN($value), BOOL_OR(CONTAINS($value, ':')), BOOL_AND(REGEXP_MATCHES($value, $zoned))
FROM $cells AS c
