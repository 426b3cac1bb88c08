-- The tables and views in $database.$schema whose names start with $prefix, in any letter case.
-- One row is one table or view. sqlmine publishes no views, so their comments are left out.
WITH relations AS (
  SELECT database_name, schema_name, table_name AS name, comment FROM duckdb_tables()
  UNION ALL
  SELECT database_name, schema_name, view_name, NULL FROM duckdb_views()
)
SELECT name, comment
FROM relations
WHERE database_name = $database AND schema_name = $schema AND STARTS_WITH(LOWER(name), LOWER($prefix))
