-- One row is one row of the $source, with its $columns and the model's $prediction, $probability and $rule_id.
SELECT $columns, $prediction AS prediction, $probability AS probability, $rule_id AS rule_id
FROM $source AS s
