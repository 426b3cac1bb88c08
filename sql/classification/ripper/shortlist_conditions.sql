-- The conditions with the greatest FOIL gain, from the $counts of each value. A code is attribute * $stride
-- + rank, and rank 0 is missing. Side 0 is =; if the attribute $is_ordered, side 1 is >= and side 2 is <=.
-- One row is one condition of one part: the weights that it covers, and those covered before it.
WITH running AS (
  SELECT
    part, code, attribute, p, t,
    CAST(SUM(known * p) OVER up_to AS BIGINT) AS p_up_to,
    CAST(SUM(known * t) OVER up_to AS BIGINT) AS t_up_to
  FROM (SELECT *, code // $stride AS attribute, CASE WHEN code % $stride > 0 THEN 1 ELSE 0 END AS known FROM $counts AS c) AS c
  WINDOW up_to AS (PARTITION BY part, attribute ORDER BY code ROWS UNBOUNDED PRECEDING)
), totals AS (
  SELECT
    part, attribute, MAX(p_up_to) AS p_known, MAX(t_up_to) AS t_known,
    CAST(SUM(p) AS BIGINT) AS p_before, CAST(SUM(t) AS BIGINT) AS t_before
  FROM running
  GROUP BY part, attribute
), sides AS (
  SELECT
    part, code, side, p_before, t_before,
    CASE side WHEN 0 THEN p WHEN 1 THEN p_known - p_up_to + p ELSE p_up_to END AS p,
    CASE side WHEN 0 THEN t WHEN 1 THEN t_known - t_up_to + t ELSE t_up_to END AS t
  FROM (
    SELECT *, UNNEST(CASE WHEN $is_ordered THEN [1, 2] ELSE [0] END) AS side
    FROM (SELECT * FROM running JOIN totals USING (part, attribute) WHERE code % $stride > 0 AND p > 0) AS useful
  ) AS each_side
), ranked AS (
  SELECT
    *,
    ROW_NUMBER() OVER (
      PARTITION BY part
      ORDER BY p * LN((p + $unit) / (t + $unit) * (t_before + $unit) / (p_before + $unit)) DESC, code, side
    ) AS place
  FROM sides
)
SELECT part, code, side, p, t, p_before, t_before
FROM ranked
WHERE place <= 8
