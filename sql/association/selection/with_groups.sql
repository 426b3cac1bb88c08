-- The $columns of the $rows, after the $by columns of their $groups. One row is one that passes $having.
SELECT *
FROM (
  SELECT r.group_id AS sqlmine_group, $by, $columns FROM $rows AS r JOIN $groups AS g ON g.group_id = r.group_id
) AS named
WHERE $having
