-- Count the $pairs by their remainder after division by $buckets, a range small enough to index an array. With a bucket
-- for every possible pair, a bucket is its `pair`. $count adds up the weights.
-- One row is one bucket that reaches $min_count.
SELECT pair % $buckets AS pair, $count AS count
FROM $pairs AS p
GROUP BY pair % $buckets
HAVING $count >= $min_count
