-- Which of the $rules a concept can do without. A rule that alone $covers one of the $insiders is essential.
-- One row is one list of the rules that cover a record: either one essential rule, or several of the others.
WITH covered AS (
  SELECT r.number, u.rule_id FROM $insiders AS r CROSS JOIN $rules AS u WHERE $covers
), essential AS (
  SELECT DISTINCT MIN(rule_id) AS rule_id FROM covered GROUP BY number HAVING COUNT(*) = 1
)
SELECT [rule_id] AS rules FROM essential
UNION
SELECT LIST_SORT(LIST(c.rule_id))
FROM covered AS c
LEFT JOIN essential AS e ON e.rule_id = c.rule_id
GROUP BY c.number
HAVING COUNT(e.rule_id) = 0
