-- One row is one value of one attribute in one part of the growing $rows, with its positive and total weight.
SELECT part, code, CAST(SUM(positive) AS BIGINT) AS p, CAST(SUM(weight) AS BIGINT) AS t
FROM (SELECT part, positive, weight, UNNEST(codes) AS code FROM $rows AS r) AS cells
GROUP BY part, code
