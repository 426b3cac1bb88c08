-- The $most of the $rules that are found in the most of the $groups largest groups, which the $by columns name.
-- One row is one rule in one group, with its lift. The most shared come first.
WITH largest AS (
  SELECT *
  FROM (SELECT rule, lift, $by, DENSE_RANK() OVER (ORDER BY baskets DESC, $by) AS sqlmine_place FROM $rules AS r) AS r
  WHERE sqlmine_place <= $groups
), shared AS (
  SELECT rule, COUNT(*) AS sqlmine_groups, MAX(lift) AS sqlmine_lift
  FROM largest
  GROUP BY rule
  ORDER BY COUNT(*) DESC, MAX(lift) DESC, rule
  LIMIT $most
)
SELECT l.rule, l.lift, $by
FROM largest AS l
JOIN shared AS s ON s.rule = l.rule
ORDER BY s.sqlmine_groups DESC, s.sqlmine_lift DESC, l.rule
