-- The views with these full $names. One row is one view's SQL, and where it is.
SELECT sql, database_name, schema_name
FROM duckdb_views()
WHERE database_name || '.' || schema_name || '.' || view_name IN ($names)
