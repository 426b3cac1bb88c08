-- Class counts for every value of every attribute. $rows has the columns part, label, weight and codes,
-- which are value codes (sqlmine/packings/value_codes.py) of this $stride.
-- One row is one value and one class within one part of the rows.
SELECT part, code // $stride AS attribute, code % $stride AS rank, label, CAST(SUM(weight) AS BIGINT) AS n
FROM (SELECT part, label, weight, UNNEST(codes) AS code FROM $rows AS r) AS cells
GROUP BY part, code, label
