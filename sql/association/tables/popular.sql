-- The published `_popular`: the $frequent items, with their $count, and any others among the $most $items of a group
-- that have the most lines. Those are counted now, by the $keys of the $lines that are of the $same_item.
-- One row is one item that $is_offered, with the $by columns of its own one of the $groups.
WITH others AS (
  SELECT i.*
  FROM (
    SELECT *, ROW_NUMBER() OVER (PARTITION BY group_id ORDER BY lines DESC, item) AS place
    FROM $items AS i
    WHERE lines > 0
  ) AS i
  ANTI JOIN $frequent AS f ON f.group_id = i.group_id AND f.item = i.item
  WHERE i.place <= $most
), popular AS (
  SELECT group_id, item, marks, $count AS count FROM $frequent AS f
  UNION ALL
  SELECT group_id, item, marks, COUNT(*) AS count
  FROM (SELECT DISTINCT i.group_id, i.item, i.marks, $keys FROM $lines AS l JOIN others AS i ON $same_item) AS held
  GROUP BY group_id, item, marks
)
SELECT $by, p.item AS recommendation, CAST(p.count AS BIGINT) AS count
FROM popular AS p
JOIN $groups AS g ON g.group_id = p.group_id
WHERE $is_offered
