-- Each row of $source, unless it $is_skipped, with its $values under our own $names v0, v1, ... One row is one example,
-- with the label of its $target among the $classes, and its $weight with and without its class's $factor.
SELECT
  $names, c.label,
  CAST(FLOOR(e.weight * $factor + 0.5) AS BIGINT) AS weight,
  CAST(FLOOR(e.weight + 0.5) AS BIGINT) AS own_weight
FROM (SELECT $values AS $names, $target AS class, $weight AS weight FROM $source AS s WHERE NOT $is_skipped) AS e
JOIN $classes AS c ON c.class = e.class
