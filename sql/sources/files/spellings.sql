-- Sum up the $readings of each column's cells. $range matches a label such as 10+.
-- In the columns that are $shown, look for labels that a reader would take for one. $wide has the $narrow letters of
-- East Asian text.
-- One row is one column that has any cells, and says which readings fit all of them.
WITH judged AS (
  SELECT
    *, has_point OR has_comma AS is_a_number, REGEXP_FULL_MATCH(cell, '\d+') AS is_digits,
    CASE WHEN is_a_number AND cell <> '0' THEN unit END AS own_unit,
    -- Where pounds, dollars and the like are spent, a comma marks thousands. Elsewhere a point may.
    REGEXP_FULL_MATCH(unit, '([A-Q]|[S-Z]|[A-Z]{2})?[$]|[£¥₹]|USD|GBP|JPY|CNY|INR|CAD|AUD|CHF|Rs\.?') AS is_plain,
    NOT is_plain AND (CONTAINS(bare, ',') OR (CONTAINS(bare, '.') AND unit NOT IN ('', '%'))) AS is_doubtful
  FROM $readings AS r
), lookalikes AS (
  SELECT name, [MIN(cell), MAX(cell)] AS pair
  FROM judged
  WHERE LIST_CONTAINS($shown, name) AND NOT is_a_number
  GROUP BY
    name,  -- TRANSLATE is slow, and a cell with a byte for each letter has no need of it
    RTRIM(LOWER(IF(STRLEN(cell) = LENGTH(cell), cell, TRANSLATE(NFC_NORMALIZE(cell), $wide, $narrow))), '.')
  HAVING COUNT(*) > 1
)
SELECT
  name,
  BOOL_AND(CAST(TRY_CAST(cell AS BIGINT) AS TEXT) IS NOT DISTINCT FROM cell) AS plain_integers,
  BOOL_AND(REGEXP_FULL_MATCH(cell, '[-+]?(0|[1-9]\d{0,17})')) FILTER (WHERE is_known) AS integers,
  BOOL_AND(LOWER(cell) IN ('true', 'false')) FILTER (WHERE is_known) AS truths,
  COALESCE(SUM(times) FILTER (WHERE REGEXP_FULL_MATCH(cell, '(?i)([a-z]+[.,]? )?\d.{4,50}')), 0) AS like_dates,
  COUNT(*) FILTER (WHERE is_known) AS different,
  MIN(LENGTH(cell)) FILTER (WHERE is_digits) = MAX(LENGTH(cell)) FILTER (WHERE is_digits OR is_a_number)
  AND COUNT(*) FILTER (WHERE is_digits AND NOT is_a_number) > 1 AS codes,
  BOOL_OR(NOT is_a_number AND REGEXP_FULL_MATCH(cell, $range)) AS has_ranges,
  COALESCE(SUM(times) FILTER (WHERE is_known), 0) AS cells,
  COALESCE(SUM(times) FILTER (WHERE has_point), 0) AS points,
  COALESCE(SUM(times) FILTER (WHERE has_comma), 0) AS commas,
  BOOL_AND(REGEXP_FULL_MATCH(bare, '[^.a-zA-Z]{1,18}')) FILTER (WHERE is_known) AS whole_with_point,
  BOOL_AND(REGEXP_FULL_MATCH(bare, '[^,a-zA-Z]{1,18}')) FILTER (WHERE is_known) AS whole_with_comma,
  COUNT(*) FILTER (WHERE is_a_number) AS different_numbers,
  LIST_SORT(LIST_DISTINCT([MIN(own_unit), MIN(NULLIF(own_unit, '')), MAX(own_unit)])) AS units,
  ARG_MAX(cell, (LENGTH(bare), cell)) FILTER (WHERE is_doubtful) AS doubtful,
  MIN(cell) FILTER (WHERE NOT is_known) AS missing_mark,
  (SELECT MIN(pair) FROM lookalikes AS l WHERE l.name = judged.name) AS lookalikes
FROM judged
GROUP BY name
