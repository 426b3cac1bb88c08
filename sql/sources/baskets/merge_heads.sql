-- Cut the heads of the $baskets down to the bits of a $mask, and merge the equal ones.
-- One row stands for so many `baskets` of one group, and has their weight.
SELECT group_id, head & $mask AS head, CAST(SUM(weight) AS BIGINT) AS weight, COUNT(*) AS baskets
FROM $baskets AS b
GROUP BY group_id, head & $mask
