-- One row is one attribute of the $dictionary: how many values it has, in how many examples, the ends of its
-- numbers, how many of them have a fraction, and the rank of a value that no other is commoner than; then how many
-- values are numbers, how many examples have another, and the rank of one.
SELECT
  attribute,
  COUNT(*) AS size,
  CAST(SUM(examples) AS BIGINT) AS known,
  COALESCE(MIN(number), 0) AS low,
  COALESCE(MAX(number), 0) AS high,
  COUNT(*) FILTER (WHERE CASE WHEN ABS(number) < 1e15 THEN number <> FLOOR(number) END) AS fractions,
  MAX(examples * 2147483648 + rank) % 2147483648 AS commonest,
  COUNT(number) AS numbers,
  CAST(SUM(CASE WHEN number IS NULL THEN examples ELSE 0 END) AS BIGINT) AS strays,
  COALESCE(MIN(rank) FILTER (WHERE number IS NULL), 0) AS stray
FROM $dictionary AS d
GROUP BY attribute
