-- Take each basket in $reached from its node to each child, among the $paths, whose item is among its $lines,
-- by trying each child. One row is one basket that holds all the items down to one node.
SELECT r.basket_id, r.length, e.node_id
FROM $reached AS r
JOIN (SELECT DISTINCT parent_id, code, node_id FROM $paths AS p) AS e ON e.parent_id = r.node_id
SEMI JOIN $lines AS l ON l.basket_id = r.basket_id AND l.code = e.code
