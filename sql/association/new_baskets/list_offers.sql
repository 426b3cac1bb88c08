-- What each of the $nodes has to offer: the right sides of the $rules whose left side it is, in their $order.
-- One row is one item that one node offers, by its best rule. `place` ranks it among all offers, and `choice`
-- among the node's. Its `code` is that of the same $text among the $items, or else a negative one of its own.
WITH offers AS (
  SELECT e.*, $text AS text, ROW_NUMBER() OVER (ORDER BY $order, item) AS place
  FROM (SELECT r.*, UNNEST(rhs) AS item FROM $rules AS r) AS e
), best AS (
  SELECT
    n.node_id, o.place, o.rule_id, o.item,
    COALESCE(i.code, -DENSE_RANK() OVER (ORDER BY o.item)) AS code,
    ROW_NUMBER() OVER (PARTITION BY n.node_id, o.item ORDER BY o.place) AS copy
  FROM offers AS o
  JOIN $nodes AS n ON n.set_id = o.rule_id
  LEFT JOIN $items AS i ON i.group_id = o.sqlmine_group AND i.text = o.text
)
SELECT
  node_id, CAST(place AS INT) AS place, rule_id, item, CAST(code AS INT) AS code,
  CAST(ROW_NUMBER() OVER (PARTITION BY node_id ORDER BY place) AS INT) AS choice
FROM best
WHERE copy = 1
