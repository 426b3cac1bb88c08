-- One row is one item on the right of one of the $rules, for the one of the $nodes that is its left side.
-- `place` ranks them all, in the rules' $order.
SELECT o.sqlmine_group AS group_id, n.node_id, o.rule_id, o.item, 0 AS tier, o.place
FROM (
  SELECT e.*, ROW_NUMBER() OVER (ORDER BY $order, item) AS place
  FROM (SELECT r.*, UNNEST(rhs) AS item FROM $rules AS r) AS e
) AS o
JOIN $nodes AS n ON n.set_id = o.rule_id
