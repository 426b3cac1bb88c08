-- The items that every basket of their group holds, by their $counts. Only $groups of $least baskets or more count.
-- One row is a number of baskets, a number of such items, and how many groups have both.
SELECT baskets, shared, COUNT(*) AS groups
FROM (
  SELECT g.baskets, COUNT(*) AS shared
  FROM $counts AS c
  JOIN $groups AS g ON g.group_id = c.group_id
  WHERE c.count >= g.baskets AND g.baskets >= $least
  GROUP BY g.group_id, g.baskets
) AS each_group
GROUP BY baskets, shared
