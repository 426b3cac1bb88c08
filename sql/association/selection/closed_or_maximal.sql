-- Drop the $itemsets that have a frequent superset, found by the $subsets of $everything, that $absorbs them.
-- One row is one itemset.
WITH absorbed AS (
  SELECT s.subset_id
  FROM $subsets AS s
  JOIN $everything AS superset ON superset.itemset_id = s.itemset_id
  JOIN $everything AS subset ON subset.itemset_id = s.subset_id
  WHERE $absorbs
)
SELECT i.*
FROM $itemsets AS i
ANTI JOIN absorbed AS a ON a.subset_id = i.itemset_id
