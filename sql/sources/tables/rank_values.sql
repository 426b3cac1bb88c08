-- The dictionary of one $attribute of the $examples. Its $value goes in the one of the $slots that has
-- its type, so that dictionaries can share a table. $number is the value as a double if it is a number, and 0 if
-- it is spelt like one.
-- One row is one value, ranked from 1 upwards.
SELECT
  $attribute AS attribute, CAST(ROW_NUMBER() OVER (ORDER BY value) AS INT) AS rank, examples,
  $number AS number, $slots
FROM (SELECT $value AS value, COUNT(*) AS examples FROM $examples AS e WHERE $value IS NOT NULL GROUP BY $value) AS v
