-- Give the $pairs places in an array: each larger code `a` has a run of them, for the codes of its partners.
-- One row is one such code. Its pair with any `b` from `first_b` to `last_b` is at `start + b`.
SELECT *, CAST(SUM(last_b - first_b + 1) OVER (ORDER BY a) - last_b - 1 AS BIGINT) AS start
FROM (SELECT a, MIN(b) AS first_b, MAX(b) AS last_b FROM $pairs AS p GROUP BY a) AS runs
