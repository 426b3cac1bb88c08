-- Level 1 of the trace, from the $counts of all items. One row is one item and its fate.
SELECT
  group_id,
  1 AS size,
  [item] AS items,
  count,
  CASE WHEN count >= min_count THEN 'frequent' ELSE 'infrequent' END AS fate
FROM $counts AS c
