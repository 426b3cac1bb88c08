-- Leave each customer out in turn, from a changed rule's own group or from one that $is_baseline. Rule r of the $rules
-- has the sets 3r and 3r + 1 among the $nodes, whose $holders are $baskets with $owners of the $same_key. Its confidence
-- is set against $other_count in $other_lhs_count.
-- One row is one rule, with its $kept columns. It is steady if without any one customer the change would be under half.
WITH changed AS (
  SELECT
    r.rule_id, r.sqlmine_group AS own_group, whole.node_id AS whole_id, lhs.node_id AS lhs_id,
    r.count AS k, r.lhs_count AS n, $other_count AS other_k, $other_lhs_count AS other_n
  FROM $rules AS r
  JOIN $nodes AS lhs ON lhs.set_id = 3 * r.rule_id + 1
  LEFT JOIN $nodes AS whole ON whole.set_id = 3 * r.rule_id
  WHERE r.change <> 'steady'
), visits AS (
  SELECT h.node_id, b.group_id, b.owner, COUNT(*) AS times
  FROM $holders AS h
  SEMI JOIN (SELECT UNNEST([whole_id, lhs_id]) AS node_id FROM changed) AS c ON c.node_id = h.node_id
  JOIN (SELECT b.basket_id, b.group_id, o.owner FROM $baskets AS b JOIN $owners AS o ON $same_key) AS b
    ON b.basket_id = h.basket_id
  GROUP BY h.node_id, b.group_id, b.owner
), habits AS (
  SELECT DISTINCT c.rule_id, c.own_group
  FROM changed AS c
  JOIN (SELECT *, $is_baseline AS is_baseline FROM visits) AS l ON l.node_id = c.lhs_id
  LEFT JOIN visits AS w ON w.node_id = c.whole_id AND w.group_id = l.group_id AND w.owner = l.owner
  WHERE 0.5 > COALESCE(
    CASE
      WHEN l.group_id = c.own_group THEN (k - COALESCE(w.times, 0)) / NULLIF(n - l.times, 0) - other_k / other_n
      WHEN l.is_baseline THEN k / n - (other_k - COALESCE(w.times, 0)) / NULLIF(other_n - l.times, 0)
      ELSE k / n - other_k / other_n
    END / (k / n - other_k / other_n),
    0
  )
)
SELECT r.$kept, CASE WHEN h.rule_id IS NULL THEN r.change ELSE 'steady' END AS change
FROM $rules AS r
LEFT JOIN habits AS h ON h.rule_id = r.rule_id AND h.own_group = r.sqlmine_group
