-- The $rules with their $p_values. Each group has as many tests as its $itemsets have $splits into two sides.
-- One row is one rule, with its p-value $adjusted for that number; `place` ranks the p-values of a group.
WITH tests AS (
  SELECT group_id, CAST(SUM($splits) AS BIGINT) AS tests FROM $itemsets AS i GROUP BY group_id
), tested AS (
  SELECT r.*, COALESCE(p.p_value, 1) AS p_value, t.tests
  FROM $rules AS r
  JOIN tests AS t ON t.group_id = r.group_id
  LEFT JOIN $p_values AS p
    ON p.count = r.count AND p.lhs_count = r.lhs_count AND p.rhs_count = r.rhs_count AND p.baskets = r.baskets
)
SELECT *, LEAST($adjusted, 1) AS p_adjusted
FROM (SELECT *, COUNT(*) OVER (PARTITION BY group_id ORDER BY p_value) AS place FROM tested) AS placed
