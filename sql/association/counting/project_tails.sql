-- Complete the $heads of project_heads with the $partners outside the head. Few of the trimmed $baskets
-- hold one, and each that does moves its weight from its head-only mask to its whole mask.
-- $tail names the words after word 0. A partner is found by its pair code, from the anchor's $start.
-- No partner outside the head has a code below $least_code. For a basket that $is_long, the partners are looked
-- up in its lines, the $long_lines.
-- One row stands for `weight` baskets that hold one anchor and the same partners.
WITH anchors AS (
  SELECT anchor_code, anchor_id, BIT_OR(w0) AS w0
  FROM $partners AS p
  GROUP BY anchor_code, anchor_id
  HAVING MAX(word) > 0
), firsts AS (
  SELECT b.rowid AS basket_id, head, weight, codes, UNNEST(codes) AS code
  FROM $baskets AS b
  WHERE NOT $is_long
), seconds AS (
  SELECT
    f.basket_id, a.anchor_id, f.head & a.w0 AS w0, f.weight,
    $start AS start, UNNEST(f.codes) AS code
  FROM firsts AS f
  JOIN anchors AS a ON a.anchor_code = f.code
), whole AS (
  SELECT s.anchor_id, s.w0, BIT_OR(p.$tail) AS $tail, s.weight
  FROM seconds AS s
  JOIN (SELECT * FROM $partners AS p WHERE word > 0) AS p ON p.pair = s.start - s.code
  WHERE s.code >= $least_code
  GROUP BY s.basket_id, s.anchor_id, s.w0, s.weight
  UNION ALL
  SELECT a.anchor_id, f.head & a.w0, BIT_OR(p.$tail) AS $tail, f.weight
  FROM $long_lines AS f
  JOIN anchors AS a ON a.anchor_code = f.code
  JOIN $partners AS p ON p.anchor_id = a.anchor_id AND p.word > 0
  JOIN $long_lines AS s ON s.basket_id = f.basket_id AND s.code = p.code
  GROUP BY f.basket_id, a.anchor_id, f.head & a.w0, f.weight
), merged AS (
  SELECT anchor_id, w0, $tail, SUM(weight) AS weight FROM whole GROUP BY anchor_id, w0, $tail
), moves AS (
  SELECT * FROM $heads AS h
  UNION ALL
  SELECT anchor_id, w0, CAST(0 AS BIGINT) AS $tail, -weight FROM merged
  UNION ALL
  SELECT anchor_id, w0, $tail, weight FROM merged
)
SELECT itemset_id, w0, $tail, CAST(SUM(weight) AS BIGINT) AS weight
FROM moves
GROUP BY itemset_id, w0, $tail
HAVING SUM(weight) > 0
