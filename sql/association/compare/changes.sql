-- The published `_changes`. One row is one of the tested $rows: one of the $rules, in one of the $groups with its $by
-- $columns, with its $measures there and in the baseline, and $more.
SELECT $by, r.rule, r.lhs, r.rhs, $measures, p_value, p_adjusted, change, $more
FROM $rows AS c
JOIN $rules AS r ON r.rule_id = c.rule_id
JOIN (SELECT group_id, $columns FROM $groups AS g) AS g ON g.group_id = c.sqlmine_group
