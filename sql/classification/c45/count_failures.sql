-- For each of some rules, sort the $rows by which of its conditions they fail. $failures lists one number a
-- rule: the failed conditions as bits, times $rules, plus the rule's position.
-- One row is one class among the rows that fail the same conditions of one rule.
SELECT failure % $rules AS rule, failure // $rules AS failed, label, CAST(SUM(weight) AS BIGINT) AS weight
FROM (SELECT label, weight, UNNEST($failures) AS failure FROM $rows AS r) AS each_rule
GROUP BY failure, label
