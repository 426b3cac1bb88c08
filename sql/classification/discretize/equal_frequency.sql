-- Cut the values of one $attribute of the $dictionary into $bins that hold about as many examples each.
-- A cut follows the first value that brings the running count up to a multiple of a bin's share.
-- One row is one cut, as the rank of the value below it.
SELECT rank
FROM (
  SELECT
    rank,
    examples,
    CAST(SUM(examples) OVER (ORDER BY rank ROWS UNBOUNDED PRECEDING) AS BIGINT) AS up_to
  FROM $dictionary AS d
  WHERE attribute = $attribute
) AS running
WHERE up_to * $bins // $known > (up_to - examples) * $bins // $known AND up_to < $known
