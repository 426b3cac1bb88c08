-- Within each of its $kinds, one of the $items may reach $least with those of the greatest norms. They are counted by
-- putting the norms, and what each item needs of a partner's, in one order.
-- One row is one item in one category: its `place` there by its norm, and how many `partners` it has before it.
WITH placed AS (
  SELECT i.*, k.category, k.lines, ROW_NUMBER() OVER (PARTITION BY i.group_id, k.category ORDER BY i.norm DESC) AS place
  FROM $items AS i
  JOIN $kinds AS k ON k.code = i.code
), merged AS (
  SELECT *, SUM(is_norm) OVER (PARTITION BY group_id, category ORDER BY mark DESC) AS enough
  FROM (
    SELECT *, norm AS mark, 1 AS is_norm FROM placed
    UNION ALL
    SELECT *, $least / norm, 0 FROM placed
  ) AS marks
)
SELECT group_id, category, code, lines, place, CAST(LEAST(enough, place - 1) AS BIGINT) AS partners
FROM merged
WHERE is_norm = 0
