-- Add up the $amounts of those $lines of the $holders of each of the $nodes that are among the set's own $elements.
-- A source row counts once, though it may be under two categories. One row is one set, with its $totals.
SELECT set_id, $totals
FROM (
  SELECT DISTINCT n.set_id, l.row_id, $amounts
  FROM $nodes AS n
  JOIN $holders AS h ON h.node_id = n.node_id
  JOIN $elements AS e ON e.set_id = n.set_id
  JOIN $lines AS l ON l.basket_id = h.basket_id AND l.code = e.code
) AS source_rows
GROUP BY set_id
