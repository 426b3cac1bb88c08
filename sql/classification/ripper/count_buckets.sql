-- The $rows that a rule, which is a $part, $covers so far, if the row $is_growing. A bucket is the `codes` that agree
-- on the bits of $mask. One row is one bucket that $is_wanted, with its weight and that of the class $label in it.
SELECT
  $part AS part, code & $mask AS bucket,
  CAST(SUM(positive) AS BIGINT) AS positive, CAST(SUM(weight) AS BIGINT) AS total
FROM (
  SELECT UNNEST(codes) AS code, weight, CASE WHEN label = $label THEN weight ELSE 0 END AS positive
  FROM $rows AS r
  WHERE $covers AND $is_growing
) AS cells
WHERE $is_wanted
GROUP BY 2
