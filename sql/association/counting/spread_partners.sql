-- The $partners with their one bit set in a mask of $words, which have these $numbers.
-- One row is one partner of one anchor. Outside the head, `start + code` tells the two from any other anchor and item:
-- each anchor has a row of $width keys, so they are few enough to index an array.
SELECT
  anchor_id, item_id, anchor_code, code, word,
  CAST(DENSE_RANK() OVER (PARTITION BY word > 0 ORDER BY anchor_id) AS BIGINT) * $width - first_code AS start,
  bit * CAST(word = $numbers AS INT) AS $words
FROM $partners AS p
