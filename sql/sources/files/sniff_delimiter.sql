-- Ask DuckDB's sniffer what separates the cells of the file $path, below its first $skip lines and up to the $longest.
-- The one row holds that character.
SELECT delimiter
FROM SNIFF_CSV(
  $path, skip = $skip, max_line_size = $longest, buffer_size = $longest, quote = '"', comment = '', all_varchar = TRUE,
  ignore_errors = TRUE, sample_size = 2000
)
