-- The expression for a $cell without the currency $sign or percent sign at its ends, and with a plain minus.
-- Accountants put a negative amount in brackets, and a dash for nothing.
CASE
  WHEN TRY_CAST($cell AS DOUBLE) IS NOT NULL THEN $cell
  WHEN REGEXP_MATCHES($cell, $sign) THEN REGEXP_REPLACE(
    REGEXP_REPLACE(REGEXP_REPLACE(REPLACE($cell, '−', '-'), $sign, '\1\4'), '^\((.*)\)$', '-\1'), '^-$', '0'
  )
  ELSE REPLACE($cell, '−', '-')
END
