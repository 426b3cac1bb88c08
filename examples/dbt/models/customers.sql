-- Made up: customers on the free plan who seldom come have left.
SELECT n AS customer_id, ['free', 'basic', 'pro'][1 + n % 3] AS plan, n % 11 AS visits, plan = 'free' AND visits < 3 AS churned
FROM RANGE(1000) AS r(n)
