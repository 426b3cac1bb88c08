-- One row is one of the $baskets, with its $kept columns, and the new $codes of its items, if they have any.
SELECT l.$kept, LIST(DISTINCT c.new_code) AS codes
FROM (SELECT $kept, UNNEST(codes) AS code FROM $baskets AS b) AS l
JOIN $codes AS c ON c.code = l.code
GROUP BY l.$kept
