-- One row is one of the $pairs, with the weight of the baskets in which its code as a $pair is $listed, and the number
-- of tests in its group.
WITH coded AS (
  SELECT *, $pair AS pair FROM $pairs AS p
), counts AS (
  SELECT l.pair, SUM(l.weight) AS count FROM $listed AS l SEMI JOIN coded AS c ON c.pair = l.pair GROUP BY l.pair
)
SELECT p.*, CAST(COALESCE(c.count, 0) AS BIGINT) AS count, COUNT(*) OVER (PARTITION BY p.group_id) AS tests
FROM coded AS p
LEFT JOIN counts AS c ON c.pair = p.pair
