-- One row is one group that has its $top among the $rows, with the count of the last of them.
SELECT sqlmine_group AS group_id, MIN(count) AS settled_count
FROM $rows AS r
GROUP BY sqlmine_group
HAVING COUNT(*) >= $top
