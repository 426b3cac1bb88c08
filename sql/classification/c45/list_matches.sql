-- Sort the $rows into kinds, by their class and the list of rules that they match, $matching.
-- One row is one kind of row, with its weight, and one rule that it matches.
WITH kinds AS (
  SELECT rules, label, CAST(SUM(weight) AS BIGINT) AS weight
  FROM (SELECT $matching AS rules, label, weight FROM $rows AS r) AS matched
  GROUP BY rules, label
)
SELECT kind_id, label, weight, UNNEST(rules) AS rule
FROM (SELECT ROW_KEY() AS kind_id, rules, label, weight FROM kinds) AS numbered
