-- Each of the $rows has a list of $codes, and each attribute has $stride of them.
-- One row is one attribute's position and its commonest code.
SELECT position, code
FROM (
  SELECT code // $stride AS position, code, ROW_NUMBER() OVER (PARTITION BY code // $stride ORDER BY COUNT(*) DESC) AS place
  FROM (SELECT UNNEST([$codes]) AS code FROM $rows AS r) AS cells
  GROUP BY code
) AS ranked
WHERE place = 1
