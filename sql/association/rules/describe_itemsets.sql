-- The $itemsets as rules need them, spelt out once rather than once a rule. $words lists what to print.
-- One row is one frequent itemset.
SELECT
  itemset_id, parent_id, item_id, group_id, size, count, marks, items,
  '{' || ARRAY_TO_STRING(CAST($words AS TEXT[]), ', ') || '}' AS text
FROM $itemsets AS i
