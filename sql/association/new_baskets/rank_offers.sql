-- Give each of the $baskets the $top $offers of the nodes that it is among the $holders of, less what it has.
-- One row is one item for one basket, with its rank.
WITH best AS (
  SELECT h.basket_id, o.code, MIN(o.place) AS place
  FROM $holders AS h
  JOIN $offers AS o ON o.node_id = h.node_id
  WHERE o.choice - h.length <= $top
  GROUP BY h.basket_id, o.code
), ranked AS (
  SELECT o.*, CAST(ROW_NUMBER() OVER (PARTITION BY o.basket_id ORDER BY o.place) AS INT) AS rank
  FROM best AS o
  ANTI JOIN (SELECT basket_id, UNNEST(codes) AS code FROM $baskets AS b) AS l
    ON l.basket_id = o.basket_id AND l.code = o.code
)
SELECT * FROM ranked WHERE rank <= $top
