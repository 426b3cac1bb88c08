-- Ask DuckDB's sniffer what separates the cells of the file $path, below its first $skip lines.
-- The one row holds that character.
SELECT delimiter
FROM SNIFF_CSV(
  $path, skip = $skip, quote = '"', comment = '', all_varchar = TRUE,
  ignore_errors = TRUE, sample_size = 2000
)
