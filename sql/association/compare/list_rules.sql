-- One row is a $rule, with its $lhs and $rhs, that any group has among the $rules. They are all of one group now.
SELECT *, CAST(ROW_KEY() AS BIGINT) AS rule_id, 1 AS sqlmine_group
FROM (SELECT DISTINCT $rule AS rule, $lhs AS lhs, $rhs AS rhs FROM $rules AS r) AS different
