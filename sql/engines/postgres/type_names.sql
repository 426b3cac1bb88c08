-- The names of the types with these $oids. Enums, citext and the like count as text.
-- One row is one type.
SELECT
  oid,
  CASE WHEN typcategory IN ('E', 'S') THEN 'text' ELSE FORMAT_TYPE(oid, NULL) END
FROM pg_catalog.pg_type
WHERE oid IN ($oids)
