-- Every two items that share one of the trimmed $baskets, unless it $is_giant, as one integer.
-- The codes of a group's shortlist differ by less than $width.
-- One row is one pair in one basket.
SELECT start - b AS pair, weight
FROM (
  SELECT a, CAST(a AS BIGINT) * ($width + 1) AS start, UNNEST(codes) AS b, weight
  FROM (SELECT codes, UNNEST(codes) AS a, weight FROM $baskets AS t WHERE NOT $is_giant) AS firsts
) AS seconds
WHERE b < a
