-- Reduce each of the $baskets, for each anchor that it holds, to its head $partners: one AND. The words after
-- word 0, the $tail, stay empty. $count adds up the weights.
-- One row stands for `weight` baskets that hold one anchor and the same head partners.
WITH anchors AS (
  SELECT anchor_code, anchor_id, BIT_OR(w0) AS w0 FROM $partners AS p GROUP BY anchor_code, anchor_id
)
SELECT a.anchor_id AS itemset_id, l.head & a.w0 AS w0, CAST(0 AS BIGINT) AS $tail, CAST($count AS BIGINT) AS weight
FROM (SELECT head, weight, UNNEST(codes) AS code FROM $baskets AS b) AS l
JOIN anchors AS a ON a.anchor_code = l.code
GROUP BY a.anchor_id, l.head & a.w0
