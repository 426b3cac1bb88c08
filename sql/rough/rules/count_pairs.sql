-- LEM2's choice among the $goal records that the rule $covers: the pairs of attribute and value that match the most
-- rows, then those that match the fewest in the whole table by their $sizes.
-- One row is one pair's code and its rows; there are at most $most.
SELECT g.code, g.count
FROM (
  SELECT code, CAST(SUM(count) AS BIGINT) AS count
  FROM (SELECT UNNEST(codes) AS code, count FROM $goal AS r WHERE $covers) AS cells
  GROUP BY code
) AS g
JOIN $sizes AS s ON s.code = g.code
ORDER BY g.count DESC, s.count, g.code
LIMIT $most
