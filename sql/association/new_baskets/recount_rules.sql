-- The $rules with their counts in other baskets. Rule r has the sets 3r, 3r + 1 and 3r + 2 among the $nodes:
-- its whole, its left and its right. One row is one rule: its $kept columns, and what the $counts have for it.
WITH counts AS (
  SELECT n.set_id, c.count, c.customers FROM $nodes AS n JOIN $counts AS c ON c.node_id = n.node_id
)
SELECT
  $kept,
  r.sqlmine_group,
  COALESCE(whole.count, 0) AS count,
  COALESCE(lhs.count, 0) AS lhs_count,
  COALESCE(rhs.count, 0) AS rhs_count,
  r.sqlmine_baskets AS baskets,
  COALESCE(whole.customers, 0) AS customers,
  COALESCE(lhs.customers, 0) AS lhs_customers
FROM $rules AS r
LEFT JOIN counts AS whole ON whole.set_id = 3 * r.rule_id
LEFT JOIN counts AS lhs ON lhs.set_id = 3 * r.rule_id + 1
LEFT JOIN counts AS rhs ON rhs.set_id = 3 * r.rule_id + 2
