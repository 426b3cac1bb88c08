-- Give a bit to each partner of each anchor. An anchor is an itemset's first item, and its partners
-- are the other $items of its $candidates of size 3, whose prefixes are among the frequent $pairs.
-- A head item keeps its bit, in word 0. The others get bits of the anchor's own, $bits to each of words 1, 2, ...
-- One row is one partner of one anchor.
WITH partners AS (
  SELECT anchor_id, item_id FROM $candidates AS c
  UNION
  SELECT p.anchor_id, p.item_id
  FROM $pairs AS p
  SEMI JOIN $candidates AS c ON c.prefix_id = p.itemset_id
), placed AS (
  SELECT
    p.anchor_id,
    p.item_id,
    a.code AS anchor_code,
    i.code - i.place AS first_code,
    i.code,
    i.head_bit,
    CAST(ROW_NUMBER() OVER (PARTITION BY p.anchor_id, i.head_bit ORDER BY i.code) - 1 AS INT) AS n
  FROM partners AS p
  JOIN $items AS a ON a.item_id = p.anchor_id
  JOIN $items AS i ON i.item_id = p.item_id
)
SELECT
  anchor_id,
  item_id,
  anchor_code,
  first_code,
  code,
  CASE WHEN head_bit <> 0 THEN 0 ELSE 1 + n // $bits END AS word,
  CASE WHEN head_bit <> 0 THEN head_bit ELSE CAST(1 AS BIGINT) << (n % $bits) END AS bit
FROM placed
