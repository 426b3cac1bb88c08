-- Set the $bitmaps of the prefix of each itemset that is $asked about beside those of its last item, among the $items, in
-- the $same_block. The $words say who has both on $any_visit, in any of their $layers of blocks, and have so many $bits.
-- One row is one itemset that may have a customer.
WITH customers AS (
  SELECT c.itemset_id, BIT_OR($any_visit) AS $words
  FROM $bitmaps AS m
  JOIN $asked AS c ON c.prefix_id = m.itemset_id
  JOIN $items AS i ON $same_block
  GROUP BY c.itemset_id, m.block // $layers
)
SELECT itemset_id, CAST(SUM($bits) AS BIGINT) AS customers
FROM customers
GROUP BY itemset_id
