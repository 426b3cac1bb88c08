-- Fisher's two-sided test for the $tables: the chance of one with the same margins that is no likelier. $logs has
-- the logarithm of each factorial. Near the `mode` it is quicker to add up the likelier tables; beyond, that loses digits.
-- One row is one table, with its p-value.
WITH peaks AS (
  SELECT k, a, b, held, (a + 1) * (held + 1) // (a + b + 2) AS mode FROM $tables AS t
), depths AS (
  SELECT
    t.*,
    (m1.log + m2.log) + (m3.log + m4.log) - m5.log AS margins,
    (k1.log + k2.log) + (k3.log + k4.log) AS cells,
    (k1.log + k2.log) + (k3.log + k4.log) - ((p1.log + p2.log) + (p3.log + p4.log)) AS depth
  FROM peaks AS t
  JOIN $logs AS m1 ON m1.n = a
  JOIN $logs AS m2 ON m2.n = b
  JOIN $logs AS m3 ON m3.n = held
  JOIN $logs AS m4 ON m4.n = a + b - held
  JOIN $logs AS m5 ON m5.n = a + b
  JOIN $logs AS k1 ON k1.n = k
  JOIN $logs AS k2 ON k2.n = held - k
  JOIN $logs AS k3 ON k3.n = a - k
  JOIN $logs AS k4 ON k4.n = b - held + k
  JOIN $logs AS p1 ON p1.n = mode
  JOIN $logs AS p2 ON p2.n = held - mode
  JOIN $logs AS p3 ON p3.n = a - mode
  JOIN $logs AS p4 ON p4.n = b - held + mode
), reaches AS (
  -- With a variance v, the logarithm of a chance falls by at least s (s - 1) / 2 (v + s + 2) in s steps from the mode.
  SELECT *, CAST(CEIL(fall + SQRT(fall * fall + 2 * fall * (variance + 2))) AS BIGINT) AS reach
  FROM (
    SELECT
      *,
      CASE WHEN depth < 4 THEN GREATEST(depth, 0) + 0.5 WHEN depth < 700 THEN depth + 17 ELSE 0 END AS fall,
      CAST(a AS DOUBLE) * b * held * (a + b - held) / (a + b) / (a + b) / (a + b) AS variance
    FROM depths
  ) AS falls
), others AS (
  SELECT
    k, a, b, held, margins, cells, depth < 4 AS is_near,
    UNNEST(GENERATE_SERIES(GREATEST(mode - reach, held - b, 0), LEAST(mode + reach, a, held))) AS j
  FROM reaches
), terms AS (
  SELECT t.*, (j1.log + j2.log) + (j3.log + j4.log) AS its_cells
  FROM others AS t
  JOIN $logs AS j1 ON j1.n = j
  JOIN $logs AS j2 ON j2.n = held - j
  JOIN $logs AS j3 ON j3.n = a - j
  JOIN $logs AS j4 ON j4.n = b - held + j
), sums AS (
  SELECT
    k, a, b, held, is_near,
    SUM(
      CASE WHEN is_near = (its_cells < cells - 1e-7) AND margins - its_cells > -700 THEN EXP(margins - its_cells) ELSE 0 END
    ) AS chance
  FROM terms
  GROUP BY k, a, b, held, is_near
)
SELECT k, a, b, held, CASE WHEN is_near THEN 1 - chance ELSE chance END AS p_value
FROM sums
