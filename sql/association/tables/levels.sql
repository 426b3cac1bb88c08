-- The published `_levels`, from the $items, the $itemsets and the $candidates of every level, and the $groups.
-- Level 1 counts every item, and level 2 every pair of frequent items. No level is past $max_length.
-- One row is one level of one group, with its $by columns.
WITH families AS (
  SELECT group_id, size, COUNT(*) AS siblings FROM $itemsets AS i GROUP BY group_id, size, parent_id
), tallies AS (
  SELECT group_id, 1 AS size, COUNT(*) AS joined, 0 AS counted, 0 AS frequent
  FROM $items AS i WHERE lines > 0 GROUP BY group_id
  UNION ALL
  SELECT group_id, size + 1, siblings * (siblings - 1) // 2, 0, 0 FROM families
  UNION ALL
  SELECT group_id, size, 0, 0, siblings FROM families
  UNION ALL
  SELECT group_id, size, 0, COUNT(*), 0 FROM $candidates AS c GROUP BY group_id, size
), levels AS (
  SELECT
    group_id,
    size,
    CAST(SUM(joined) AS BIGINT) AS joined,
    CAST(CASE WHEN size <= 2 THEN SUM(joined) ELSE SUM(counted) END AS BIGINT) AS counted,
    CAST(SUM(frequent) AS BIGINT) AS frequent
  FROM tallies
  GROUP BY group_id, size
)
SELECT $by, l.size, l.joined, l.joined - l.counted AS pruned, l.counted, l.frequent
FROM levels AS l
JOIN $groups AS g ON g.group_id = l.group_id
WHERE l.joined > 0 AND l.size <= $max_length
