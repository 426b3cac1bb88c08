-- Give each item its norm over the $sizes. Within each of its $kinds, it may reach $least with those of the greatest norms.
-- One row is one item in one category: its `place` there by its norm, and how many `partners` it has before it.
WITH norms AS (
  SELECT n.*, k.category, k.lines
  FROM (SELECT group_id, code, SQRT(SUM(count * count * share)) AS norm FROM $sizes AS s GROUP BY group_id, code) AS n
  JOIN $kinds AS k ON k.code = n.code
), kept AS (
  SELECT *, ROW_NUMBER() OVER (PARTITION BY group_id, category ORDER BY norm DESC, code) AS place
  FROM (SELECT *, MAX(norm) OVER (PARTITION BY group_id, category) AS greatest_norm FROM norms) AS n
  WHERE norm * greatest_norm >= $least
), merged AS (
  -- The norms, and the least that each item needs of a partner, in one order.
  SELECT *, SUM(is_norm) OVER (PARTITION BY group_id, category ORDER BY mark DESC) AS enough
  FROM (
    SELECT group_id, category, code, lines, place, norm AS mark, 1 AS is_norm FROM kept
    UNION ALL
    SELECT group_id, category, code, lines, place, $least / norm, 0 FROM kept
  ) AS marks
)
SELECT group_id, category, code, lines, place, CAST(LEAST(enough, place - 1) AS BIGINT) AS partners
FROM merged
WHERE is_norm = 0
