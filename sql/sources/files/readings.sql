-- How each different cell can be read. $cells has a row (name, cell) for each cell, and $missing lists the marks for a
-- missing value. $bare is a `cell` without its currency or percent $sign; $point and $comma match the bare numbers that
-- are written with that decimal mark.
-- One row is one text in one column.
WITH different AS (
  SELECT name, cell, COUNT(*) AS times FROM $cells AS c WHERE cell IS NOT NULL GROUP BY name, cell
), bared AS (
  SELECT *, $bare AS bare FROM different
)
SELECT
  name, cell, bare, times, LOWER(cell) NOT IN ($missing) AS is_known,
  REGEXP_FULL_MATCH(bare, $point) AS has_point, REGEXP_FULL_MATCH(bare, $comma) AS has_comma,
  CASE WHEN bare = cell THEN '' ELSE REGEXP_EXTRACT(cell, $sign, 2) || REGEXP_EXTRACT(cell, $sign, 3) END AS unit
FROM bared
