-- Set the $counts of the coded $items beside their group's threshold. That is its `settled_count` among the $settled, or
-- else the $least_count for its own one of the $groups.
-- One row is one usable item, with its count and that threshold, in the $unit of the counts.
WITH thresholds AS (
  SELECT g.group_id, g.baskets, COALESCE(s.settled_count, $least_count) * $unit AS min_count
  FROM $groups AS g
  LEFT JOIN $settled AS s ON s.group_id = g.group_id
)
SELECT i.group_id, i.item, i.code, i.place, i.head_bit, i.lines, i.marks, c.count, t.min_count, t.baskets
FROM $counts AS c
JOIN $items AS i ON i.code = c.code AND i.lines > 0
JOIN thresholds AS t ON t.group_id = i.group_id
