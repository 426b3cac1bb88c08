-- The expression for a $cell without the $spaces around it, or NULL if nothing is left.
-- TRIM is slow, so it runs only on a cell that starts with one of their $codes, or $ends_with_one.
CASE
  WHEN ASCII($cell) IN (0, $codes) OR $ends_with_one THEN NULLIF(TRIM($cell, $spaces), '')
  ELSE $cell
END
