-- The one row says whether a view reads the table with the quoted $name, and whether it has a replica identity.
SELECT
  EXISTS (SELECT 1 FROM pg_catalog.pg_depend AS d WHERE d.refobjid = c.oid AND d.deptype = 'n'),
  c.relreplident <> 'd'
FROM pg_catalog.pg_class AS c
WHERE c.oid = TO_REGCLASS($name)
