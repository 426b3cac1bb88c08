-- Sort the kinds of row in $matches by which of some $rules they match.
-- One row is one list of those rules, with the weight of its rows, and of those that lack the class $label.
SELECT
  rules,
  CAST(SUM(weight) AS BIGINT) AS weight,
  CAST(SUM(CASE WHEN label = $label THEN 0 ELSE weight END) AS BIGINT) AS wrong
FROM (
  SELECT LIST_SORT(LIST(rule)) AS rules, label, weight
  FROM $matches AS m
  WHERE rule IN ($rules)
  GROUP BY kind_id, label, weight
) AS kinds
GROUP BY rules
