-- The one row holds the most $items that a group has; the most that have the $fewest lines; all their lines; and the
-- first and the last group.
SELECT
  COALESCE(MAX(place) + 1, 0) AS width,
  COALESCE(MAX(place) FILTER (WHERE lines >= $fewest) + 1, 0) AS wanted_width,
  CAST(COALESCE(SUM(all_lines), 0) AS BIGINT) AS all_lines,
  COALESCE(MIN(group_id), 1) AS first_group,
  COALESCE(MAX(group_id), 1) AS last_group
FROM $items AS i
