-- The columns of the table with the quoted $name that have a collation of their own. One row is one, with its type.
SELECT a.attname, FORMAT_TYPE(a.atttypid, a.atttypmod)
FROM pg_catalog.pg_attribute AS a
JOIN pg_catalog.pg_type AS t ON t.oid = a.atttypid
WHERE a.attrelid = TO_REGCLASS($name) AND a.attnum > 0 AND a.attcollation <> t.typcollation
