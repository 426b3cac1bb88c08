-- From the $failures of each rule, the rows that fail at most one of the conditions that it has $kept.
-- One row is one rule and one failed condition, as a bit, or 0 for none: their weight, and their errors.
SELECT
  rule,
  failed,
  CAST(SUM(weight) AS BIGINT) AS weight,
  CAST(SUM(CASE WHEN is_error THEN weight ELSE 0 END) AS BIGINT) AS errors
FROM (
  SELECT f.rule, f.failed & k.conditions AS failed, f.label <> k.label AS is_error, f.weight
  FROM $failures AS f
  JOIN $kept AS k ON k.rule = f.rule
) AS masked
WHERE failed & (failed - 1) = 0
GROUP BY rule, failed
