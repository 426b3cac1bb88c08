-- One row is one of the stored $rules: its $columns, and the id and the size of the $same_group among the new
-- $groups, if it is there.
SELECT $columns, g.sqlmine_group, COALESCE(g.sqlmine_baskets, 0) AS sqlmine_baskets
FROM $rules AS r
LEFT JOIN $groups AS g ON $same_group
