-- A later level of the trace. The $joined candidates extend $prefixes by $items; those that survived
-- pruning are $candidates, and those of them in any basket have $counts.
-- One row is one joined candidate of that $size, with its $members and its fate. A pruned one has no count.
SELECT
  j.group_id,
  $size AS size,
  [$members] AS items,
  CASE WHEN c.item_id IS NOT NULL THEN COALESCE(n.count, 0) END AS count,
  CASE
    WHEN c.item_id IS NULL THEN 'pruned'
    WHEN n.count >= i.min_count THEN 'frequent'
    ELSE 'infrequent'
  END AS fate
FROM $joined AS j
JOIN $prefixes AS p ON p.itemset_id = j.prefix_id
JOIN $items AS i ON i.item_id = j.item_id
LEFT JOIN $candidates AS c ON c.prefix_id = j.prefix_id AND c.item_id = j.item_id
LEFT JOIN $counts AS n ON n.prefix_id = j.prefix_id AND n.item_id = j.item_id
