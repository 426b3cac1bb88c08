-- Complete the $heads of project_heads with the $partners outside the head. Few of the $baskets hold one, and each
-- that does moves its weight from its head-only mask to its whole mask. $tail names the words after word 0.
-- One row stands for `weight` baskets that hold one anchor and the same partners.
WITH anchors AS (
  SELECT anchor_code, anchor_id, BIT_OR(w0) AS w0, MAX(start) FILTER (WHERE word > 0) AS start
  FROM $partners AS p
  GROUP BY anchor_code, anchor_id
  HAVING MAX(word) > 0
), seconds AS (
  SELECT f.row_id, a.start, f.head & a.w0 AS w0, f.weight, UNNEST(f.codes) AS code
  FROM (SELECT row_id, head, weight, codes, UNNEST(codes) AS code FROM $baskets AS b) AS f
  JOIN anchors AS a ON a.anchor_code = f.code
), whole AS (
  -- w0 and weight could be keys, but DuckDB would then aggregate the partners first, and misjudge their number.
  SELECT p.anchor_id, MAX(s.w0) AS w0, BIT_OR(p.$tail) AS $tail, MAX(s.weight) AS weight
  FROM seconds AS s
  JOIN (SELECT *, start + code AS pair FROM $partners AS p WHERE word > 0) AS p ON p.pair = s.start + s.code
  GROUP BY s.row_id, p.anchor_id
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
