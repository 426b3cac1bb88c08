-- The schemas that a qualifier can mean, in the order that DuckDB tries them.
-- $name: 'schema', 'database', 'database.schema', or '' for the search path.
-- One row is one schema.
SELECT database_name, schema_name
FROM duckdb_schemas()
WHERE database_name <> 'system'
  AND CASE
    WHEN $name = '' THEN IN_SEARCH_PATH(database_name, schema_name)
    ELSE LOWER(database_name || '.' || schema_name) IN (
      LOWER($name), LOWER(CURRENT_DATABASE() || '.' || $name), LOWER($name || '.main')
    )
  END
ORDER BY
  database_name = 'temp' DESC,
  database_name = CURRENT_DATABASE() DESC,
  schema_name = CURRENT_SCHEMA() DESC
