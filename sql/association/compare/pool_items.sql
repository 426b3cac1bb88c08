-- One row is one of the $items of one group, if any of the $rules has it, with a code for all the groups: the most
-- lines first.
WITH pooled AS (
  SELECT item, CAST(ROW_NUMBER() OVER (ORDER BY SUM(lines) DESC) AS INT) AS new_code
  FROM $items AS i
  SEMI JOIN (SELECT UNNEST(LIST_CONCAT(lhs, rhs)) AS used FROM $rules AS r) AS r ON r.used = i.item
  GROUP BY item
)
SELECT i.code, p.new_code, p.item
FROM $items AS i
JOIN pooled AS p ON p.item = i.item
