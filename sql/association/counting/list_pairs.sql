-- Every two items that share one of the trimmed $baskets, unless it $is_long, as one integer.
-- That is the $start of the larger code, less the smaller: see sqlmine/packings/pair_codes.py.
-- One row is one pair in one basket.
SELECT start - b AS pair, weight
FROM (
  SELECT a, $start AS start, UNNEST(codes) AS b, weight
  FROM (SELECT codes, UNNEST(codes) AS a, weight FROM $baskets AS t WHERE NOT $is_long) AS firsts
) AS seconds
WHERE b < a
