-- One row is one code, with the weight of the $baskets that hold it.
SELECT code, CAST(SUM(weight) AS BIGINT) AS count
FROM (SELECT UNNEST(codes) AS code, weight FROM $baskets AS b) AS lines
GROUP BY code
