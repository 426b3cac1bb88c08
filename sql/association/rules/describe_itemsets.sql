-- The $itemsets as rules need them, sorted and spelt out once rather than once a rule.
-- One row is one frequent itemset.
SELECT
  itemset_id, parent_id, item_id, group_id, size, count, items,
  '{' || ARRAY_TO_STRING(CAST(items AS TEXT[]), ', ') || '}' AS text
FROM (
  SELECT itemset_id, parent_id, item_id, group_id, size, count, LIST_SORT(items) AS items FROM $itemsets AS i
) AS sorted
