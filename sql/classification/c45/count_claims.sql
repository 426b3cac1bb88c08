-- Each kind of row in $matches goes to the first of the $kept $rules that it matches.
-- One row is one class among the rows that one rule takes. It has their weight, and what would become of them
-- without that rule: the weight that the next rule would get right, and the weight that would be left uncovered.
SELECT
  rule, label,
  CAST(SUM(weight) AS BIGINT) AS weight,
  CAST(SUM(CASE WHEN next_label = label THEN weight ELSE 0 END) AS BIGINT) AS right_without,
  CAST(SUM(CASE WHEN next_label IS NULL THEN weight ELSE 0 END) AS BIGINT) AS left_without
FROM (
  SELECT m.rule, m.label, m.weight, ROW_NUMBER() OVER turns AS turn, LEAD(r.label) OVER turns AS next_label
  FROM $matches AS m
  JOIN $rules AS r ON r.rule = m.rule
  WHERE m.rule IN (-1, $kept)
  WINDOW turns AS (PARTITION BY m.kind_id ORDER BY r.place)
) AS in_turn
WHERE turn = 1
GROUP BY rule, label
