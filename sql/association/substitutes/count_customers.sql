-- One row is one of the $pairs, with the number of customers who have both items among their $purchases.
WITH counts AS (
  SELECT p.a, p.b, COUNT(*) AS customers
  FROM $pairs AS p
  JOIN $purchases AS x ON x.code = p.a
  SEMI JOIN $purchases AS y ON y.code = p.b AND y.owner = x.owner
  GROUP BY p.a, p.b
)
SELECT p.*, COALESCE(c.customers, 0) AS customers
FROM $pairs AS p
LEFT JOIN counts AS c ON c.a = p.a AND c.b = p.b
