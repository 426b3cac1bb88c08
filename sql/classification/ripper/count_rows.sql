-- The one row holds the weight of the $rows, and of those of the class $label.
SELECT CAST(SUM(weight) AS BIGINT), CAST(SUM(weight) FILTER (WHERE label = $label) AS BIGINT)
FROM $rows AS r
