-- One row is one item that one node has among the $offers, by its best rule. `place` ranks it among all offers, and
-- `choice` among the node's. Its `code` is that of the same $text among the $items, or else a negative one of its own.
-- An offer `o` is left out unless it $is_offered.
WITH best AS (
  SELECT
    o.*,
    COALESCE(i.code, -DENSE_RANK() OVER (ORDER BY o.item)) AS code,
    ROW_NUMBER() OVER (PARTITION BY o.node_id, o.item ORDER BY o.tier, o.place) AS copy
  FROM (SELECT *, $text AS text FROM $offers AS o) AS o
  LEFT JOIN $items AS i ON i.group_id = o.group_id AND i.text = o.text
  WHERE $is_offered
)
SELECT
  node_id, rule_id, item, CAST(code AS INT) AS code,
  CAST(ROW_NUMBER() OVER (ORDER BY b.tier, b.place) AS INT) AS place,
  CAST(ROW_NUMBER() OVER (PARTITION BY node_id ORDER BY b.tier, b.place) AS INT) AS choice
FROM best AS b
WHERE copy = 1
