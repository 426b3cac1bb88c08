-- Group the $records by each of the $sets of attributes, whose masks have the $touched words, and then by their $label.
-- One row is one set: the rows in blocks of one label, the rows in their block's majority, and twice the pairs
-- of records that share a block but not a label.
WITH cells AS (
  SELECT s.set_id, r.$touched & s.$touched AS $touched, SUM(r.count) AS count, COUNT(*) AS records
  FROM $records AS r
  CROSS JOIN $sets AS s
  GROUP BY s.set_id, r.$touched & s.$touched, $label
), blocks AS (
  SELECT
    set_id,
    CASE WHEN COUNT(*) = 1 THEN MAX(count) ELSE 0 END AS positive,
    MAX(count) AS majority,
    SUM(records) * SUM(records) - SUM(records * records) AS unresolved
  FROM cells
  GROUP BY set_id, $touched
)
SELECT set_id, CAST(SUM(positive) AS BIGINT), CAST(SUM(majority) AS BIGINT), CAST(SUM(unresolved) AS BIGINT)
FROM blocks
GROUP BY set_id
