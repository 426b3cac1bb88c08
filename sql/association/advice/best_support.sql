-- The one row holds the count and the group's size for the best supported of the $itemsets, and how many tie with it.
-- $score ranks them: as a count, or as a share of the baskets in $groups.
SELECT i.count, g.baskets, COUNT(*) OVER (PARTITION BY $score) AS ties
FROM $itemsets AS i
JOIN $groups AS g ON g.group_id = i.group_id
ORDER BY $score DESC, i.count DESC
LIMIT 1
