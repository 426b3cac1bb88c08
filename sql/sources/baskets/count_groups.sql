-- Count the baskets of each group, from the $keys and the $groups columns of their $rows.
-- One row is one group, numbered in order.
SELECT CAST(ROW_NUMBER() OVER (ORDER BY $groups) AS INT) AS group_id, $groups, COUNT(*) AS baskets
FROM (SELECT DISTINCT $keys, $groups FROM $rows AS r) AS each_basket
GROUP BY $groups
