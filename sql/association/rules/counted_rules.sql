-- The $rules with their sides from $itemsets, and with the size of their $groups.
-- One row is one rule that $is_allowed, with the four counts that every measure is made of.
SELECT
  rhs.group_id,
  r.lhs_id,
  r.rhs_id,
  lhs.text || ' => ' || rhs.text AS rule,
  lhs.items AS lhs,
  rhs.items AS rhs,
  CAST(r.itemset_id AS BIGINT) AS itemset_id,
  lhs.size + rhs.size AS size,
  r.count,
  r.lhs_count,
  rhs.count AS rhs_count,
  g.baskets
FROM $rules AS r
JOIN $itemsets AS lhs ON lhs.itemset_id = r.lhs_id
JOIN $itemsets AS rhs ON rhs.itemset_id = r.rhs_id
JOIN $groups AS g ON g.group_id = rhs.group_id
WHERE $is_allowed
