-- One row is one two-by-two table of the $rules whose two confidences differ: `k` of `a` baskets with the left side
-- have the right side too, and so do $other_count of `b`, the $other_lhs_count; that makes `held` in all.
SELECT DISTINCT count AS k, lhs_count AS a, $other_lhs_count AS b, count + $other_count AS held
FROM $rules AS r
WHERE count * $other_lhs_count <> $other_count * lhs_count
