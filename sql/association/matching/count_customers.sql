-- One row is one node in one group, with the number of that group's $baskets that are among its $holders, and of their
-- different $owners, who are found by the $same_key.
SELECT h.node_id, b.group_id, COUNT(*) AS count, COUNT(DISTINCT b.owner) AS customers
FROM $holders AS h
JOIN (SELECT b.basket_id, b.group_id, o.owner FROM $baskets AS b LEFT JOIN $owners AS o ON $same_key) AS b
  ON b.basket_id = h.basket_id
GROUP BY h.node_id, b.group_id
