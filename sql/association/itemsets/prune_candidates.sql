-- The prune step: drop the $joined candidates that have a subset missing from the frequent $itemsets.
-- A candidate's subsets are its prefix, and each of the prefix's $subsets plus the candidate's item.
-- One row is one candidate to count.
WITH joined AS (
  SELECT * FROM $joined AS j
), needed AS (
  SELECT j.prefix_id, j.item_id, s.subset_id
  FROM joined AS j
  JOIN $subsets AS s ON s.itemset_id = j.prefix_id
), missing AS (
  SELECT n.prefix_id, n.item_id
  FROM needed AS n
  ANTI JOIN $itemsets AS i ON i.parent_id = n.subset_id AND i.item_id = n.item_id
)
SELECT j.*
FROM joined AS j
ANTI JOIN missing AS m ON m.prefix_id = j.prefix_id AND m.item_id = j.item_id
