-- Number the $baskets in an $order that owes nothing to that of the rows. $mixed scrambles that `number`.
-- One row is one basket of two items or more, with one of them `hidden`, and the codes of the others.
WITH numbered AS (
  SELECT basket_id, group_id, sorted AS codes, ROW_NUMBER() OVER (ORDER BY $order) AS number
  FROM (SELECT *, LIST_SORT(codes) AS sorted FROM $baskets AS b WHERE ARRAY_LENGTH(codes) > 1) AS b
), picked AS (
  SELECT basket_id, group_id, codes, LIST_EXTRACT(codes, CAST($mixed % ARRAY_LENGTH(codes) + 1 AS INT)) AS hidden
  FROM numbered
)
SELECT basket_id, group_id, hidden, LIST_FILTER(codes, lambda x: x <> hidden) AS codes
FROM picked
