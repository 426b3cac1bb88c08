-- The names of the types with these $oids. Enums, citext and the like count as text, in an array too.
-- One row is one type.
SELECT
  t.oid,
  CASE
    WHEN t.typcategory IN ('E', 'S') THEN 'text'
    WHEN t.typcategory <> 'A' THEN FORMAT_TYPE(t.oid, NULL)
    WHEN e.typcategory IN ('E', 'S') THEN 'text[]'
    ELSE FORMAT_TYPE(COALESCE(NULLIF(e.typbasetype, 0), e.oid), NULL) || '[]'
  END
FROM pg_catalog.pg_type AS t
LEFT JOIN pg_catalog.pg_type AS e ON e.oid = t.typelem
WHERE t.oid IN ($oids)
