-- When $thresholds shortlists only head $items, a basket is its head, and equal $baskets merge.
-- One row stands for the baskets that hold the same shortlisted items, and has their $weight.
WITH shortlist AS (
  SELECT i.group_id, i.code, i.head_bit
  FROM $items AS i
  JOIN $thresholds AS t ON t.group_id = i.group_id AND i.code < t.cutoff
), masks AS (
  SELECT group_id, BIT_OR(head_bit) AS mask FROM shortlist GROUP BY group_id
), merged AS (
  SELECT b.group_id, b.head & m.mask AS head, CAST(SUM($weight) AS BIGINT) AS weight
  FROM $baskets AS b
  JOIN masks AS m ON m.group_id = b.group_id
  GROUP BY b.group_id, b.head & m.mask
)
SELECT m.head, LIST(s.code) AS codes, m.weight
FROM merged AS m
JOIN shortlist AS s ON s.group_id = m.group_id
WHERE m.head & s.head_bit <> 0
GROUP BY m.group_id, m.head, m.weight
