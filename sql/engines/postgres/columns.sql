-- The columns of the table with the quoted $name, in order. One row is one column and its type.
SELECT attname, FORMAT_TYPE(atttypid, atttypmod)
FROM pg_catalog.pg_attribute
WHERE attrelid = TO_REGCLASS($name) AND attnum > 0 AND NOT attisdropped
ORDER BY attnum
