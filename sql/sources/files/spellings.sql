-- How the cells of each column are spelt. $cells has a row (name, cell) for each cell.
-- $missing lists the marks for a missing value; $point and $comma match the numbers written with
-- that decimal mark.
-- One row is one column that has any cells, and says which readings fit all of them.
WITH different AS (
  SELECT
    name, cell, times, LOWER(cell) NOT IN ($missing) AS is_known,
    REGEXP_FULL_MATCH(cell, $point) AS has_point, REGEXP_FULL_MATCH(cell, $comma) AS has_comma,
    is_known AND NOT (has_point OR has_comma OR REGEXP_FULL_MATCH(cell, '\d+')) AS is_a_stray
  FROM (SELECT name, cell, COUNT(*) AS times FROM $cells AS c WHERE cell IS NOT NULL GROUP BY name, cell) AS d
)
SELECT
  name,
  BOOL_AND(CAST(TRY_CAST(cell AS BIGINT) AS TEXT) IS NOT DISTINCT FROM cell) AS plain_integers,
  BOOL_AND(REGEXP_FULL_MATCH(cell, '[-+]?(0|[1-9]\d{0,17})')) FILTER (WHERE is_known) AS integers,
  BOOL_AND(has_point) FILTER (WHERE is_known) AS with_point,
  BOOL_AND(has_comma) FILTER (WHERE is_known) AS with_comma,
  BOOL_AND(LOWER(cell) IN ('true', 'false')) FILTER (WHERE is_known) AS truths,
  BOOL_AND(REGEXP_FULL_MATCH(cell, '(?i)([a-z]+\.? )?\d.{4,40}')) FILTER (WHERE is_known) AS maybe_dates,
  MIN(cell) FILTER (WHERE CONTAINS(cell, ',')) AS comma_example,
  COALESCE(SUM(times) FILTER (WHERE is_known), 0) AS cells,
  COALESCE(SUM(times) FILTER (WHERE is_a_stray), 0) AS strays,
  MIN(cell) FILTER (WHERE is_a_stray) AS stray_example,
  COUNT(*) FILTER (WHERE has_point OR has_comma) AS different_numbers
FROM different
GROUP BY name
