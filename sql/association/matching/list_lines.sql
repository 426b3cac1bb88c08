-- One row is one item of one of the $baskets, if it is among the $elements of any set.
SELECT l.basket_id, l.code
FROM (SELECT basket_id, UNNEST(codes) AS code FROM $baskets AS b) AS l
SEMI JOIN $elements AS e ON e.code = l.code
