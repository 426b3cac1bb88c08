-- Every two items that share one of the $baskets, if the larger code `a` $is_in_slab.
-- One row is one pair in one basket, as the one integer $pair: see sqlmine/packings/pair_codes.py.
SELECT $pair AS pair, weight
FROM (
  SELECT a, UNNEST(codes) AS b, weight
  FROM (SELECT codes, UNNEST(codes) AS a, weight FROM $baskets AS t) AS firsts
  WHERE $is_in_slab
) AS seconds
WHERE b < a
