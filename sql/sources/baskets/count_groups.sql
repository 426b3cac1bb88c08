-- Count the $baskets of each group. Without `by` there is one group.
-- One row is one group, with its values of the $groups columns and how many different $items it has.
WITH sizes AS (
  SELECT group_id, COUNT(*) AS baskets FROM $baskets AS b GROUP BY group_id
), named AS (
  SELECT group_id, $groups, COUNT(*) FILTER (WHERE lines > 0) AS items FROM $items AS i GROUP BY group_id, $groups
)
SELECT named.*, sizes.baskets
FROM named
JOIN sizes ON sizes.group_id = named.group_id
