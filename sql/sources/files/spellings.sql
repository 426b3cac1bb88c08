-- How the cells of each column are spelt. $cells has a row (name, cell) for each cell.
-- $missing lists the marks for a missing value; $point and $comma match the numbers written with
-- that decimal mark.
-- One row is one column that has any cells, and says which readings fit all of them.
WITH different AS (
  SELECT name, cell, LOWER(cell) NOT IN ($missing) AS is_known
  FROM (SELECT DISTINCT name, cell FROM $cells AS c WHERE cell IS NOT NULL) AS d
)
SELECT
  name,
  BOOL_AND(CAST(TRY_CAST(cell AS BIGINT) AS TEXT) IS NOT DISTINCT FROM cell) AS plain_integers,
  BOOL_AND(REGEXP_FULL_MATCH(cell, '[-+]?(0|[1-9]\d{0,17})')) FILTER (WHERE is_known) AS integers,
  BOOL_AND(REGEXP_FULL_MATCH(cell, $point)) FILTER (WHERE is_known) AS with_point,
  BOOL_AND(REGEXP_FULL_MATCH(cell, $comma)) FILTER (WHERE is_known) AS with_comma,
  BOOL_AND(LOWER(cell) IN ('true', 'false')) FILTER (WHERE is_known) AS truths,
  BOOL_AND(REGEXP_FULL_MATCH(cell, '(?i)([a-z]+\.? )?\d.{4,40}')) FILTER (WHERE is_known) AS maybe_dates,
  MIN(cell) FILTER (WHERE CONTAINS(cell, ',')) AS comma_example
FROM different
GROUP BY name
