-- The one row holds how many $items there are; how far their codes go, in all and within a group; their lines; the lowest
-- and the highest threshold; and the baskets of the largest group.
SELECT
  COUNT(*) AS items, MAX(code) + 1 AS cutoff, MAX(place) + 1 AS width, CAST(COALESCE(SUM(lines), 0) AS BIGINT) AS lines,
  MIN(min_count) AS least_count, MAX(min_count) AS most_count, MAX(baskets) AS most_baskets
FROM $items AS i
