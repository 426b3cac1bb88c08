-- The one row holds the mean length of the $baskets, each counted once for every node that it has $reached.
-- The long ones reach many.
SELECT COALESCE(AVG(CAST(b.length AS DOUBLE)), 0) AS length
FROM $reached AS r
JOIN (SELECT basket_id, ARRAY_LENGTH(codes) AS length FROM $baskets AS b) AS b ON b.basket_id = r.basket_id
