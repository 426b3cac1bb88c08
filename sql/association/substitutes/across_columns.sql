-- One row is one of the $pairs, unless its $items are two values of one $column, which could never meet.
WITH named AS (
  SELECT code, $column AS name FROM $items AS i
)
SELECT p.*
FROM $pairs AS p
JOIN named AS x ON x.code = p.a
JOIN named AS y ON y.code = p.b
WHERE x.name <> y.name
