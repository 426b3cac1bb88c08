-- Read the Parquet files $paths. Left to itself, DuckDB would let any folder `key=value` on the way overwrite a column.
-- One row is one row of a file, with that file's path last.
SELECT *
FROM READ_PARQUET($paths, union_by_name = TRUE, hive_partitioning = FALSE, filename = 'sqlmine_file')
