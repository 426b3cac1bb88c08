-- Where descend starts. One row is one of the $lines whose item is the first of one of the $paths.
SELECT l.basket_id, e.node_id
FROM $lines AS l
JOIN (SELECT DISTINCT code, node_id FROM $paths AS p) AS e ON e.code = l.code
