-- One row is one whole number `n`, from 0 to at least $most, with the $log of its factorial. No one list is long.
SELECT n, $log AS log
FROM (
  SELECT UNNEST(GENERATE_SERIES(1024 * page, 1024 * page + 1023)) AS n
  FROM (
    SELECT UNNEST(GENERATE_SERIES(CAST(0 AS BIGINT), last_page)) AS page
    FROM (SELECT CAST($most AS BIGINT) // 1024 AS last_page) AS book
  ) AS pages
) AS numbers
