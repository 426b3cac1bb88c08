-- Count the $pairs by their $bucket. With a bucket for every possible pair, a bucket is its `pair`.
-- $count adds up the weights. One row is one bucket that reaches $min_count.
SELECT $bucket AS pair, $count AS count
FROM $pairs AS p
GROUP BY $bucket
HAVING $count >= $min_count
