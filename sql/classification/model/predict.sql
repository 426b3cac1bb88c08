-- One row is one row of the $source, with its $columns and what the model says of it.
SELECT $columns, $prediction AS prediction, $probability AS probability, $rule_id AS rule_id
FROM $source AS s
