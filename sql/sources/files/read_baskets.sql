-- Split each line of the files $paths after the first $skip at $delimiter. $cell matches one item, quoted or not, and
-- $item tidies one, `x`.
-- One row is one line, with its items as text.
WITH lines AS (
  SELECT line
  FROM READ_CSV(
    $paths, columns = {'line': 'TEXT'}, skip = $skip, max_line_size = 30000000,
    auto_detect = FALSE, header = FALSE, delim = '', quote = '', escape = '', comment = ''
  )
), cells AS (
  SELECT
    CASE
      WHEN CONTAINS(line, '"') THEN LIST_TRANSFORM(
        REGEXP_EXTRACT_ALL(line, $cell),
        lambda x: REPLACE(REGEXP_REPLACE(x, '^\s*"(.*)"$', '\1'), '""', '"')
      )
      ELSE STRING_SPLIT(line, $delimiter)
    END AS cells
  FROM lines
)
SELECT LIST_TRANSFORM(cells, lambda x: $item) AS items
FROM cells
