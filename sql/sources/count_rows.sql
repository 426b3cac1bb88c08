-- The one row holds how many rows the $source has, then the $counts of skipped ones by cause, and their total.
-- With $is_skipped in WHERE, an engine can pass over whole blocks by their statistics.
SELECT (SELECT COUNT(*) FROM $source AS everything), $counts, COUNT(*)
FROM $source AS s
WHERE $is_skipped
