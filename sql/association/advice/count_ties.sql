-- The one row holds how many of the $rows are beyond the $top of their group.
SELECT SUM(GREATEST(answers - $top, 0)) AS ties
FROM (SELECT COUNT(*) AS answers FROM $rows AS r GROUP BY sqlmine_group) AS each_group
