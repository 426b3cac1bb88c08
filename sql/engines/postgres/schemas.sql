-- The schemas that $name can mean, the exact spelling first; '' means the current one.
-- One row is one schema.
SELECT nspname
FROM pg_catalog.pg_namespace
WHERE nspname IN ($name, LOWER($name)) OR ($name = '' AND nspname = CURRENT_SCHEMA())
ORDER BY nspname = $name DESC
