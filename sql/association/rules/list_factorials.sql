-- One row is one whole number `n`, from 0 to at least $most, with the $log of its factorial. No one list is long.
SELECT n, $log AS log
FROM (
  SELECT UNNEST(GENERATE_SERIES(1024 * page, 1024 * page + 1023)) AS n
  FROM (SELECT UNNEST(GENERATE_SERIES(CAST(0 AS BIGINT), CAST($most AS BIGINT) // 1024)) AS page FROM (SELECT 1) AS one) AS pages
) AS numbers
