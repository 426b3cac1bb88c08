-- The trimmed $baskets that have more items than an $ordinary one.
-- One row is one length, from the least up, with the weight and the number of its baskets.
SELECT ARRAY_LENGTH(codes) AS length, CAST(SUM(weight) AS BIGINT) AS weight, COUNT(*) AS baskets
FROM $baskets AS b
WHERE ARRAY_LENGTH(codes) > $ordinary
GROUP BY 1
ORDER BY 1
