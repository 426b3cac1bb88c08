-- Count the $pairs by their remainder after division by $buckets, a range small enough to index an array.
-- $count adds up the weights. One row is one bucket that reaches $min_count.
SELECT pair % $buckets AS pair, $count AS count
FROM $pairs AS p
GROUP BY pair % $buckets
HAVING $count >= $min_count
