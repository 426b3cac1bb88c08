-- Cut the values of one $attribute of the $dictionary into $bins that hold about as many of the $known examples each.
-- The k-th cut would fall after ceil(k * $known / $bins) examples. It goes to the nearest gap between two values, or
-- the later of two. So a gap takes the cuts that fall after `first_place` and no later than `last_place`.
-- One row is one cut, as the rank of the value below it.
WITH running AS (
  SELECT rank, CAST(SUM(examples) OVER (ORDER BY rank ROWS UNBOUNDED PRECEDING) AS BIGINT) AS up_to
  FROM $dictionary AS d
  WHERE attribute = $attribute
), gaps AS (
  SELECT
    rank,
    COALESCE((LAG(up_to) OVER (ORDER BY rank) + up_to - 1) // 2, 0) AS first_place,
    COALESCE((LEAD(up_to) OVER (ORDER BY rank) + up_to - 1) // 2, $known) AS last_place
  FROM running
  WHERE up_to < $known
)
SELECT rank
FROM gaps
WHERE LEAST(last_place * $bins // $known, $bins - 1) > first_place * $bins // $known
