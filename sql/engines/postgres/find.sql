-- The table or view that the quoted $name means on the search path.
-- The one row, if any, holds its schema, its name and the database's.
SELECT n.nspname, c.relname, CURRENT_DATABASE()
FROM pg_catalog.pg_class AS c
JOIN pg_catalog.pg_namespace AS n ON n.oid = c.relnamespace
WHERE c.oid = TO_REGCLASS($name) AND c.relkind IN ('r', 'p', 'v', 'm', 'f')
