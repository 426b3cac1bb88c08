-- Group the $records by each of the $sets of attributes, whose masks have the $touched words. A block that holds two outcomes
-- holds a conflict. Up to $samples of them are kept for each set, by a rule that no engine can vary.
-- One row is one conflict of one set: two records' numbers, and the differences of their $words.
WITH blocks AS (
  SELECT s.set_id, MIN(r.record_id) AS first_id, MAX(r.record_id) AS second_id
  FROM $records AS r
  CROSS JOIN $sets AS s
  GROUP BY s.set_id, r.$touched & s.$touched
), pairs AS (
  SELECT set_id, MIN(((first_id & 4294967295) << 32) + (second_id & 4294967295)) AS pair
  FROM blocks
  WHERE (first_id >> 32) <> (second_id >> 32)
  GROUP BY set_id, first_id % $samples
)
SELECT p.set_id, x.number AS first_number, y.number AS second_number, XOR(x.$words, y.$words) AS $words
FROM pairs AS p
JOIN $records AS x ON x.number = (p.pair >> 32)
JOIN $records AS y ON y.number = (p.pair & 4294967295)
