-- The published `_changes`. One row is one of the tested $rows: one of the $rules, in one of the $groups with its $by
-- $columns, with its $measures there and in the baseline, and $more. It is steady unless it $has_enough customers.
SELECT
  $by, r.rule, r.lhs, r.rhs, $measures, p_value, p_adjusted,
  CASE WHEN $has_enough THEN change ELSE 'steady' END AS change, $more
FROM $rows AS c
JOIN $rules AS r ON r.rule_id = c.rule_id
JOIN (SELECT group_id, $columns FROM $groups AS g) AS g ON g.group_id = c.group_id
