-- The $outsiders of a concept that each of the $rules $covers. Up to $samples are kept for each.
-- One row is one outsider of one rule, with the differences of their $words.
WITH samples AS (
  SELECT u.rule_id, MIN(r.number) AS number
  FROM $outsiders AS r
  CROSS JOIN $rules AS u
  WHERE $covers
  GROUP BY u.rule_id, r.number % $samples
)
SELECT s.rule_id, XOR(r.$words, u.$words) AS $words
FROM samples AS s
JOIN $rules AS u ON u.rule_id = s.rule_id
JOIN $outsiders AS r ON r.number = s.number
