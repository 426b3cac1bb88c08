-- The classes in the $target of $source, less each row that $is_skipped. At most $most are listed.
-- One row is one class: its label (0, 1, ... in order of value), its rows and their total $weight.
SELECT CAST(ROW_NUMBER() OVER (ORDER BY class) - 1 AS INT) AS label, class, examples, weight
FROM (
  SELECT class, COUNT(*) AS examples, CAST(SUM(weight) AS BIGINT) AS weight
  FROM (SELECT $target AS class, $weight AS weight FROM $source AS s WHERE NOT $is_skipped) AS kept
  GROUP BY class
  LIMIT $most
) AS classes
