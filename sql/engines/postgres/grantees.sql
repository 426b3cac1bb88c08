-- Who but its owner has a privilege on the table with the quoted $name. One row is one role, as GRANT spells it.
SELECT DISTINCT CASE WHEN a.grantee = 0 THEN 'PUBLIC' ELSE QUOTE_IDENT(PG_GET_USERBYID(a.grantee)) END
FROM pg_catalog.pg_class AS c, ACLEXPLODE(c.relacl) AS a
WHERE c.oid = TO_REGCLASS($name) AND a.grantee <> c.relowner
