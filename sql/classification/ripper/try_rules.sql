-- Sort the $rows by all that pruning and description length ask about: whether a row $is_growing, whether it
-- has the class $label, its $next_owner among the later rules, and how many conditions of the $first and
-- $second version of the rule it meets before one fails. One row is one such kind of row, with its weight.
SELECT is_growing, is_positive, next_owner, CAST(SUM(weight) AS BIGINT) AS weight, first_depth, second_depth
FROM (
  SELECT
    $is_growing AS is_growing, label = $label AS is_positive, $next_owner AS next_owner,
    $first AS first_depth, $second AS second_depth, weight
  FROM $rows AS r
) AS sorted
GROUP BY is_growing, is_positive, next_owner, first_depth, second_depth
