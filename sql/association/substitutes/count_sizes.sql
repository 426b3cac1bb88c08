-- One row is one of the $items in the $baskets of one size, which has a `place` in its group: how many hold it, and
-- what `share` of the product of two such counts would hold both. Each list has so many $fillers, codes that are no item.
WITH sized AS (
  SELECT group_id, codes, weight, ARRAY_LENGTH(codes) - $fillers AS size
  FROM $baskets AS b
  WHERE ARRAY_LENGTH(codes) - $fillers > 1
), sizes AS (
  SELECT
    group_id, size, (size - 1) / (size * SUM(weight)) AS share,
    CAST(ROW_NUMBER() OVER (PARTITION BY group_id ORDER BY size) - 1 AS INT) AS place
  FROM sized
  GROUP BY group_id, size
), counts AS (
  SELECT code, size, SUM(weight) AS count
  FROM (SELECT UNNEST(codes) AS code, size, weight FROM sized) AS l
  GROUP BY code, size
)
SELECT i.group_id, c.code, s.place, CAST(c.count AS DOUBLE) AS count, s.share
FROM counts AS c
JOIN $items AS i ON i.code = c.code AND i.lines > 0
JOIN sizes AS s ON s.group_id = i.group_id AND s.size = c.size
