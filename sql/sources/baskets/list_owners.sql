-- One row is one basket of the $rows that has an owner: its $keys, and the one of the $groups that is the $same_group
-- on the $by columns.
SELECT i.group_id, l.$keys, l.owner
FROM (SELECT DISTINCT $keys, $by, owner FROM $rows AS r WHERE owner IS NOT NULL) AS l
JOIN $groups AS i ON $same_group
