-- Take each of the $baskets in $reached from its node to each child, among the $paths, whose item it holds, by
-- trying each of its items. One row is one basket that holds all the items down to one node.
WITH edges AS (
  SELECT DISTINCT parent_id, code, node_id FROM $paths AS p
), offered AS (
  SELECT r.basket_id, r.length, r.node_id, e.last_code, UNNEST(b.codes) AS code
  FROM $reached AS r
  JOIN $baskets AS b ON b.basket_id = r.basket_id
  JOIN (SELECT parent_id, MAX(code) AS last_code FROM edges GROUP BY parent_id) AS e ON e.parent_id = r.node_id
)
SELECT o.basket_id, o.length, e.node_id
FROM offered AS o
JOIN edges AS e ON e.parent_id = o.node_id AND e.code = o.code
WHERE o.code <= o.last_code
