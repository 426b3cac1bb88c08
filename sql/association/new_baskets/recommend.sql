-- Give each of the $baskets the $top $offers of the nodes that it is among the $holders of, less what it has.
-- One row is one item for one basket, with its $keys, its rank and the $columns of its rule among the $rules.
WITH best AS (
  SELECT h.basket_id, MIN(o.place) AS place
  FROM $holders AS h
  JOIN $offers AS o ON o.node_id = h.node_id
  JOIN $baskets AS b ON b.basket_id = h.basket_id
  WHERE o.choice <= $top + ARRAY_LENGTH(b.codes) AND NOT ARRAY_CONTAINS(b.codes, o.code)
  GROUP BY h.basket_id, o.code
), ranked AS (
  SELECT basket_id, place, CAST(ROW_NUMBER() OVER (PARTITION BY basket_id ORDER BY place) AS INT) AS rank FROM best
)
SELECT $keys, t.rank, o.item AS recommendation, $columns
FROM ranked AS t
JOIN $baskets AS k ON k.basket_id = t.basket_id
JOIN $offers AS o ON o.place = t.place
JOIN $rules AS r ON r.rule_id = o.rule_id
WHERE t.rank <= $top
