-- The $sizes of each item as a vector, whose dot product with another's is what chance would give the two.
-- One row is one item in one block of $width sizes, which have these $numbers and $names.
WITH placed AS (
  SELECT code, count * SQRT(share) AS value, place // $width AS block, place % $width AS position FROM $sizes AS s
)
SELECT code, block, SUM(value * CAST(position = $numbers AS INT)) AS $names
FROM placed
GROUP BY code, block
