-- Sum up the $readings of each column's cells. $range matches a label such as 10+.
-- One row is one column that has any cells, and says which readings fit all of them.
WITH judged AS (
  SELECT
    *, has_point OR has_comma AS is_a_number, REGEXP_FULL_MATCH(cell, '\d+') AS is_digits,
    CASE WHEN is_a_number AND cell <> '0' THEN unit END AS own_unit,
    -- Beside a dollar sign a comma marks thousands, and beside a euro sign a point often does.
    (CONTAINS(cell, ',') AND NOT REGEXP_MATCHES(cell, '^[-(]?(\p{Sc}\d|[$£¥₹])'))
    OR (CONTAINS(cell, '.') AND CONTAINS(unit, '€')) AS is_doubtful
  FROM $readings AS r
)
SELECT
  name,
  BOOL_AND(CAST(TRY_CAST(cell AS BIGINT) AS TEXT) IS NOT DISTINCT FROM cell) AS plain_integers,
  BOOL_AND(REGEXP_FULL_MATCH(cell, '[-+]?(0|[1-9]\d{0,17})')) FILTER (WHERE is_known) AS integers,
  BOOL_AND(LOWER(cell) IN ('true', 'false')) FILTER (WHERE is_known) AS truths,
  BOOL_AND(REGEXP_FULL_MATCH(cell, '(?i)([a-z]+[.,]? )?\d.{4,50}')) FILTER (WHERE is_known) AS maybe_dates,
  MIN(LENGTH(cell)) FILTER (WHERE is_digits) = MAX(LENGTH(cell)) FILTER (WHERE is_digits OR is_a_number)
  AND BOOL_OR(is_digits AND NOT is_a_number) AS codes,
  BOOL_OR(NOT is_a_number AND REGEXP_FULL_MATCH(cell, $range)) AS has_ranges,
  COALESCE(SUM(times) FILTER (WHERE is_known), 0) AS cells,
  COALESCE(SUM(times) FILTER (WHERE has_point), 0) AS points,
  COALESCE(SUM(times) FILTER (WHERE has_comma), 0) AS commas,
  COUNT(*) FILTER (WHERE is_a_number) AS different_numbers,
  LIST_SORT(LIST_DISTINCT([MIN(own_unit), MIN(NULLIF(own_unit, '')), MAX(own_unit)])) AS units,
  MIN(cell) FILTER (WHERE is_doubtful) AS doubtful,
  MIN(cell) FILTER (WHERE NOT is_known) AS missing_mark
FROM judged
GROUP BY name
