-- The $rules with their $p_values, adjusted for so many $tests. Their confidence is set against $other_count in
-- $other_lhs_count. One row is one rule, which is steady unless it is significant at the $level, and at $least so many
-- bought the whole rule where it is stronger and its left side where it is weaker: see $other_customers and
-- $other_lhs_customers.
SELECT
  *,
  LEAST(p_value * $tests, 1) AS p_adjusted,
  CASE
    WHEN p_value * $tests > $level THEN 'steady'
    WHEN count * $other_lhs_count > $other_count * lhs_count
    THEN CASE WHEN LEAST(customers, $other_lhs_customers) >= $least THEN 'stronger' ELSE 'steady' END
    WHEN LEAST(lhs_customers, $other_customers) >= $least THEN 'weaker'
    ELSE 'steady'
  END AS change
FROM (
  SELECT r.*, COALESCE(p.p_value, 1) AS p_value
  FROM $rules AS r
  LEFT JOIN $p_values AS p
    ON p.k = r.count AND p.a = r.lhs_count AND p.b = $other_lhs_count AND p.held = r.count + $other_count
) AS tested
