-- What reading the quoted $tables, or calling the $functions, goes on to read: a view's query, the tables that
-- inherit from a table, and a function's body. One row is one such text, and the schema that it is in.
WITH relations AS (
  SELECT c.oid, c.relkind, n.nspname
  FROM pg_catalog.pg_class AS c
  JOIN pg_catalog.pg_namespace AS n ON n.oid = c.relnamespace
  JOIN UNNEST([$tables]) AS t(name) ON c.oid = TO_REGCLASS(NULLIF(t.name, ''))
)
SELECT PG_GET_VIEWDEF(oid), nspname FROM relations WHERE relkind IN ('v', 'm')
UNION ALL
SELECT CAST(CAST(i.inhrelid AS REGCLASS) AS TEXT), r.nspname
FROM relations AS r
JOIN pg_catalog.pg_inherits AS i ON i.inhparent = r.oid
WHERE r.relkind = 'r'
UNION ALL
SELECT 'BEGIN ' || COALESCE(PG_GET_FUNCTION_SQLBODY(p.oid), p.prosrc), n.nspname
FROM pg_catalog.pg_proc AS p
JOIN pg_catalog.pg_namespace AS n ON n.oid = p.pronamespace
WHERE LOWER(p.proname) IN ($functions) AND n.nspname <> 'pg_catalog'
