-- One row is one node in one group, with the number of that group's $baskets that are among its $holders.
-- No customer is known.
SELECT h.node_id, b.group_id, COUNT(*) AS count, 0 AS customers
FROM $holders AS h
JOIN $baskets AS b ON b.basket_id = h.basket_id
GROUP BY h.node_id, b.group_id
