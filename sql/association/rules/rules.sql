-- The published `_rules`: the $measured rules that pass the user's $filters, numbered.
-- One row is one rule.
SELECT $by, rule_id, $columns
FROM (SELECT CAST(ROW_NUMBER() OVER () AS BIGINT) AS rule_id, m.* FROM $measured AS m) AS rules
WHERE $filters
