-- One row is one of the frequent $items that is in one of the $candidates. A prefix's $subsets each leave out one.
WITH used AS (
  SELECT s.item_id FROM $subsets AS s SEMI JOIN $candidates AS c ON c.prefix_id = s.itemset_id
  UNION ALL
  SELECT item_id FROM $candidates AS c
)
SELECT i.*
FROM $items AS i
SEMI JOIN used AS u ON u.item_id = i.item_id
