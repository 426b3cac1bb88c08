-- The tables and views in $schema whose names start with $prefix, in any letter case.
-- One row is one of them. sqlmine publishes only plain tables, so the others' comments are left out.
SELECT c.relname, CASE WHEN c.relkind = 'r' THEN OBJ_DESCRIPTION(c.oid, 'pg_class') END
FROM pg_catalog.pg_class AS c
JOIN pg_catalog.pg_namespace AS n ON n.oid = c.relnamespace
WHERE n.nspname = $schema
  AND c.relkind IN ('r', 'p', 'v', 'm', 'f')
  AND STARTS_WITH(LOWER(c.relname), LOWER($prefix))
