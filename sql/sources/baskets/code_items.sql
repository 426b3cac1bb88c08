-- Give the $items integer codes: group by group, and the most lines first. The $head_items commonest items of a group
-- are its head, and each has a bit. One row is one item, with its `place` in its group.
WITH ranked AS (
  SELECT *, CAST(ROW_NUMBER() OVER (ORDER BY group_id, lines DESC, item) - 1 AS INT) AS code FROM $items AS i
), placed AS (
  SELECT *, code - MIN(code) OVER (PARTITION BY group_id) AS place FROM ranked
)
SELECT *, CASE WHEN place < $head_items THEN CAST(1 AS BIGINT) << place ELSE 0 END AS head_bit
FROM placed
