-- Sort the $rows by the list of rules that they match, $matching.
-- One row is one class among the rows that match the same rules.
SELECT rules, label, CAST(SUM(weight) AS BIGINT) AS weight
FROM (SELECT $matching AS rules, label, weight FROM $rows AS r) AS matched
GROUP BY rules, label
