-- The planner takes an UNNEST to add no rows, and would build a hash table of all the pairs in a few long baskets.
-- One row is one of the $rows. The join adds none, but the planner expects a thousand of each, and so streams them.
SELECT r.*
FROM $rows AS r
CROSS JOIN (SELECT 1 FROM RANGE(5000) AS s(n) WHERE n * n = 0) AS once
