-- The user's macros with these $names, in lower case. One row is one macro's body as a query, and where it is.
SELECT
  CASE WHEN function_type = 'macro' THEN 'SELECT ' ELSE '' END || macro_definition, database_name, schema_name
FROM duckdb_functions()
WHERE NOT internal AND macro_definition IS NOT NULL AND LOWER(function_name) IN ($names)
