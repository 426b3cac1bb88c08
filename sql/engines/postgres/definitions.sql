-- What reading the quoted $tables, or calling the $functions, goes on to read: a view's query, a table's policies, the
-- tables that inherit from it, and a function's body. BEGIN marks the texts that are no query.
-- One row is one such text. A function may have a search path of its own, so its schema is given too.
WITH relations AS (
  SELECT c.oid, c.relkind
  FROM pg_catalog.pg_class AS c
  JOIN UNNEST([$tables]) AS t(name) ON c.oid = TO_REGCLASS(NULLIF(t.name, ''))
)
SELECT PG_GET_VIEWDEF(oid), CAST(NULL AS NAME) FROM relations WHERE relkind IN ('v', 'm')
UNION ALL
SELECT 'BEGIN ' || PG_GET_EXPR(p.polqual, p.polrelid), NULL
FROM relations AS r
JOIN pg_catalog.pg_policy AS p ON p.polrelid = r.oid AND p.polqual IS NOT NULL
UNION ALL
SELECT 'SELECT 1 FROM ' || CAST(CAST(i.inhrelid AS REGCLASS) AS TEXT), NULL
FROM relations AS r
JOIN pg_catalog.pg_inherits AS i ON i.inhparent = r.oid
WHERE r.relkind = 'r'
UNION ALL
SELECT 'BEGIN ' || COALESCE(PG_GET_FUNCTION_SQLBODY(p.oid), p.prosrc), n.nspname
FROM pg_catalog.pg_proc AS p
JOIN pg_catalog.pg_namespace AS n ON n.oid = p.pronamespace
WHERE LOWER(p.proname) IN ($functions) AND n.nspname <> 'pg_catalog'
