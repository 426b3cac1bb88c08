-- Rule r of the $rules has the sets 3r, 3r + 1 and 3r + 2 among the $nodes: its whole, its left and its right.
-- Their $counts are added up over each of the $groups that $is_baseline. If a group $is_own baseline, it is taken out again.
-- One row is one rule in one group, with its four counts there, and in the baseline; and likewise the
-- customers of the whole and the left, each once for every group.
WITH totals AS (
  SELECT
    n.set_id, n.node_id,
    CAST(SUM(CASE WHEN $is_baseline THEN c.count ELSE 0 END) AS BIGINT) AS total,
    CAST(SUM(CASE WHEN $is_baseline THEN c.customers ELSE 0 END) AS BIGINT) AS people
  FROM $nodes AS n
  JOIN $counts AS c ON c.node_id = n.node_id
  GROUP BY n.set_id, n.node_id
), sides AS (
  SELECT
    r.rule_id, whole.node_id AS whole_id, lhs.node_id AS lhs_id, rhs.node_id AS rhs_id,
    whole.total, lhs.total AS lhs_total, rhs.total AS rhs_total, whole.people, lhs.people AS lhs_people
  FROM $rules AS r
  JOIN totals AS whole ON whole.set_id = 3 * r.rule_id
  JOIN totals AS lhs ON lhs.set_id = 3 * r.rule_id + 1
  JOIN totals AS rhs ON rhs.set_id = 3 * r.rule_id + 2
), compared AS (
  SELECT group_id, baskets, (SELECT CAST(SUM(baskets) AS BIGINT) FROM $groups AS g WHERE $is_baseline) AS all_baskets
  FROM $groups AS g
  WHERE $is_own OR NOT $is_baseline
), counted AS (
  SELECT
    s.*, g.*, CAST($is_own AS INT) AS own,
    COALESCE(whole.customers, 0) AS customers, COALESCE(lhs.customers, 0) AS lhs_customers,
    COALESCE(whole.count, 0) AS count, COALESCE(lhs.count, 0) AS lhs_count, COALESCE(rhs.count, 0) AS rhs_count
  FROM sides AS s
  CROSS JOIN compared AS g
  LEFT JOIN $counts AS whole ON whole.node_id = s.whole_id AND whole.group_id = g.group_id
  LEFT JOIN $counts AS lhs ON lhs.node_id = s.lhs_id AND lhs.group_id = g.group_id
  LEFT JOIN $counts AS rhs ON rhs.node_id = s.rhs_id AND rhs.group_id = g.group_id
)
SELECT
  rule_id, group_id AS sqlmine_group, count, lhs_count, rhs_count, baskets, customers, lhs_customers,
  people - own * customers AS baseline_customers,
  lhs_people - own * lhs_customers AS baseline_lhs_customers,
  total - own * count AS baseline_count,
  lhs_total - own * lhs_count AS baseline_lhs_count,
  rhs_total - own * rhs_count AS baseline_rhs_count,
  all_baskets - own * baskets AS baseline_baskets
FROM counted
