-- The expression for a $cell without the spaces around it, or NULL if nothing is left.
-- TRIM is slow, so it runs only on the cells that need it.
CASE
  WHEN ASCII($cell) IN (0, 9, 32, 160) OR SUFFIX($cell, ' ') OR SUFFIX($cell, CHR(9)) OR SUFFIX($cell, CHR(160))
  THEN NULLIF(TRIM($cell, ' ' || CHR(9) || CHR(160)), '')
  ELSE $cell
END
