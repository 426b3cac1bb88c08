-- Give every item of every group in $lines an integer code: by its $groups columns, which are the $group_order, then
-- the most lines first. The $head_items commonest items of a group are its head, and each has a bit.
-- One row is one item, with its $marks. Since a line may be repeated, `lines` only bounds the item's count from above.
-- It is 0 unless the item $is_usable.
WITH counted AS (
  SELECT $groups, item, CASE WHEN item IS NOT NULL AND $is_usable THEN COUNT(*) ELSE 0 END AS lines
  FROM $lines AS l
  GROUP BY $groups, item
), ranked AS (
  SELECT
    *,
    CAST(DENSE_RANK() OVER (ORDER BY $group_order) AS INT) AS group_id,
    CAST(ROW_NUMBER() OVER (ORDER BY $groups, lines DESC) - 1 AS INT) AS code
  FROM counted
), placed AS (
  SELECT *, code - MIN(code) OVER (PARTITION BY group_id) AS place FROM ranked
)
SELECT *, CASE WHEN place < $head_items THEN CAST(1 AS BIGINT) << place ELSE 0 END AS head_bit, $marks AS marks
FROM placed
