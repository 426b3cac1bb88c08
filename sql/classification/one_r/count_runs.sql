-- The $counts of one ordered $attribute, with neighbouring values merged while they all have the same one class.
-- 1R never cuts inside such a run, nor inside a $cell of so many values. One row is one class in one run.
WITH counts AS (
  SELECT rank - (rank - 1) % $cell AS rank, label, SUM(n) AS n
  FROM $counts AS c
  WHERE attribute = $attribute AND rank > 0
  GROUP BY 1, 2
), only_labels AS (
  SELECT rank, CASE WHEN COUNT(*) = 1 THEN MIN(label) END AS only_label FROM counts GROUP BY rank
), runs AS (
  SELECT rank, SUM(starts) OVER (ORDER BY rank ROWS UNBOUNDED PRECEDING) AS run
  FROM (
    SELECT rank, CASE WHEN only_label = LAG(only_label) OVER (ORDER BY rank) THEN 0 ELSE 1 END AS starts
    FROM only_labels
  ) AS marked
)
SELECT MIN(c.rank) AS first_rank, c.label, CAST(SUM(c.n) AS BIGINT) AS n
FROM counts AS c
JOIN runs AS r ON r.rank = c.rank
GROUP BY r.run, c.label
