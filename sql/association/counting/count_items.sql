-- Count the trimmed $baskets that hold each of the $items.
-- One row is one shortlisted item, with its count and its group's threshold from $thresholds.
WITH counts AS (
  SELECT code, CAST(SUM(weight) AS BIGINT) AS count
  FROM (SELECT UNNEST(codes) AS code, weight FROM $baskets AS b) AS lines
  GROUP BY code
)
SELECT i.group_id, i.item, i.code, i.head_bit, i.marks, c.count, t.min_count
FROM counts AS c
JOIN $items AS i ON i.code = c.code
JOIN $thresholds AS t ON t.group_id = i.group_id
