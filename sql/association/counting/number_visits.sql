-- Number the customers of each group among the $owners, those with the most baskets first, and each one's visits.
-- One row is one basket that has a customer.
WITH visits AS (
  SELECT *, ROW_NUMBER() OVER (PARTITION BY group_id, owner ORDER BY owner) - 1 AS visit FROM $owners AS o
), customers AS (
  SELECT group_id, owner, ROW_NUMBER() OVER (PARTITION BY group_id ORDER BY COUNT(*) DESC) - 1 AS customer
  FROM $owners AS o
  GROUP BY group_id, owner
)
SELECT v.*, c.customer
FROM visits AS v
JOIN customers AS c ON c.group_id = v.group_id AND c.owner = v.owner
