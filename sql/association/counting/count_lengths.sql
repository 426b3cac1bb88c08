-- One row is one length of the $baskets, from the least up, with the weight and the number of those that have it.
SELECT ARRAY_LENGTH(codes) AS length, CAST(SUM(weight) AS BIGINT) AS weight, COUNT(*) AS baskets
FROM $baskets AS b
GROUP BY 1
ORDER BY 1
