-- One row is one attribute of the $dictionary: how many values it has, in how many examples,
-- the span of its numbers, and how many of them have a fraction.
SELECT
  attribute,
  COUNT(*) AS size,
  CAST(SUM(examples) AS BIGINT) AS known,
  MAX(number) - MIN(number) AS span,
  COUNT(*) FILTER (WHERE CASE WHEN ABS(number) < 1e15 THEN number <> FLOOR(number) END) AS fractions
FROM $dictionary AS d
GROUP BY attribute
