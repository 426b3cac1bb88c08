-- Of the kinds of row in $matches that no rule already $placed has taken, those that each class's $rules get wrong.
-- One row is one class, with their weight.
SELECT label, CAST(SUM(weight) AS BIGINT) AS weight
FROM (
  SELECT DISTINCT r.label, m.kind_id, m.weight
  FROM $matches AS m
  JOIN $rules AS r ON r.rule = m.rule AND r.label <> m.label
  ANTI JOIN (SELECT kind_id FROM $matches AS m WHERE rule IN (-1, $placed)) AS taken ON taken.kind_id = m.kind_id
) AS wrong
GROUP BY label
