-- One row is one pair of attribute and value, by its code, and the rows of the $records that match it.
SELECT code, CAST(SUM(count) AS BIGINT) AS count
FROM (SELECT UNNEST(codes) AS code, count FROM $records AS r) AS cells
GROUP BY code
