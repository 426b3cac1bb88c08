-- The $partners with their one bit set in a mask of $words, which have these $numbers.
-- One row is one partner of one anchor. `pair` is the anchor's $start less the partner, whichever is larger.
SELECT
  anchor_id, item_id, anchor_code, code, word, $start - code AS pair,
  bit * CAST(word = $numbers AS INT) AS $words
FROM $partners AS p
