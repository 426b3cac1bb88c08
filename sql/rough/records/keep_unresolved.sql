-- The $records that the attributes of the one row of $sets, whose masks have the $touched words, leave in conflict. No
-- larger set can fail on the others. One row is one record, with its $words.
SELECT $words, label, count, number, record_id
FROM (
  SELECT r.*, MIN(r.record_id >> 32) OVER block <> MAX(r.record_id >> 32) OVER block AS is_unresolved
  FROM $records AS r
  CROSS JOIN $sets AS s
  WINDOW block AS (PARTITION BY r.$touched & s.$touched)
) AS marked
WHERE is_unresolved
