-- One row is one of the frequent $items that is in one of the $candidates of size 3, whose prefixes are among the $pairs.
WITH prefixes AS (
  SELECT p.anchor_id, p.item_id FROM $pairs AS p SEMI JOIN $candidates AS c ON c.prefix_id = p.itemset_id
), used AS (
  SELECT anchor_id AS item_id FROM prefixes
  UNION ALL
  SELECT item_id FROM prefixes
  UNION ALL
  SELECT item_id FROM $candidates AS c
)
SELECT i.*
FROM $items AS i
SEMI JOIN used AS u ON u.item_id = i.item_id
