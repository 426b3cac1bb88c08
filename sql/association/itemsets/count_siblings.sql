-- What the join step will make of the $itemsets, found without running it.
-- The one row holds how many itemsets there are, and how many candidates they join into.
SELECT SUM(siblings) AS itemsets, SUM(siblings * (siblings - 1) // 2) AS joined
FROM (SELECT COUNT(*) AS siblings FROM $itemsets AS i GROUP BY parent_id) AS families
