-- Read the file $path after its first $skip lines, which are at most the $longest. $cells parts one `line`, and $item
-- tidies one cell, `x`.
-- One row is one line, with its cells as a list of text.
SELECT LIST_TRANSFORM($cells, lambda x: $item) AS cells
FROM READ_CSV(
  $path, columns = {'line': 'TEXT'}, skip = $skip, max_line_size = $longest, buffer_size = $longest,
  auto_detect = FALSE, header = FALSE, delim = '', quote = '', escape = '', comment = ''
)
