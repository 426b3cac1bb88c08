-- Made up: tea goes with jam, among other items.
SELECT n AS order_id, UNNEST(['item ' || n % 17, CASE WHEN n % 4 = 0 THEN 'tea' END, CASE WHEN n % 8 = 0 THEN 'jam' END]) AS sku
FROM RANGE(1000) AS r(n)
