-- The $partners with their one bit set in a mask of $words.
-- One row is one partner of one anchor. `pair` numbers the two as list_pairs does, in either order.
SELECT anchor_id, item_id, anchor_code, code, word, CAST(anchor_code AS BIGINT) * ($width + 1) - code AS pair, $words
FROM $partners AS p
