-- The one row holds the count and the group's size for the best supported of the $itemsets, if any.
-- $score ranks them: as a count, or as a share of the baskets in $groups.
SELECT i.count, g.baskets
FROM $itemsets AS i
JOIN $groups AS g ON g.group_id = i.group_id
ORDER BY $score DESC
LIMIT 1
