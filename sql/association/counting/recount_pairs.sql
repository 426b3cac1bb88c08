-- Count exactly those $pairs whose $bucket is among the $frequent ones: no other pair can be frequent.
-- $count adds up the weights. One row is one pair that reaches $min_count.
SELECT p.pair, $count AS count
FROM $pairs AS p
JOIN (SELECT pair FROM $frequent AS f) AS f ON f.pair = $bucket
GROUP BY p.pair
HAVING $count >= $min_count
