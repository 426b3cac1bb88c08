-- The $lines of the $holders of each of the $nodes that are among the set's own $elements. Every element has a line;
-- the join is outer so that no planner starts with it, on the code alone.
-- One row is one line of one set, with its $amounts.
SELECT e.set_id, l.row_id, $amounts
FROM $holders AS h
JOIN (SELECT n.node_id, e.set_id, e.code FROM $nodes AS n JOIN $elements AS e ON e.set_id = n.set_id) AS e
  ON e.node_id = h.node_id
LEFT JOIN $lines AS l ON l.basket_id = h.basket_id AND l.code = e.code
