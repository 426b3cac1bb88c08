-- Read the file $path below its first $skip rows, with nothing guessed. $types names the columns, and $delimiter parts
-- them. One row is one row of the file; one with too few or too many cells, or beyond the $longest, is an error.
SELECT *
FROM READ_CSV(
  $path, columns = $types, delim = $delimiter, skip = $skip, max_line_size = $longest, buffer_size = $longest,
  auto_detect = FALSE, header = FALSE, quote = '"', escape = '"', comment = ''
)
