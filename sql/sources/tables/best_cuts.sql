-- Shortlist the cuts of each ordered attribute that leave the least class entropy, among those whose two
-- $sides are $large_enough. Python makes the final choice from the counts. Weights are in units of $unit.
-- One row is one class on both sides of one cut, which lies between `rank` and `next_rank`.
WITH sides AS (
  SELECT * FROM $sides AS s
), cuts AS (
  SELECT
    part, attribute, rank,
    LEAD(rank) OVER (PARTITION BY part, attribute ORDER BY rank) AS next_rank,
    CAST(SUM(first_side) AS BIGINT) AS below,
    CAST(SUM(second_side) AS BIGINT) AS above,
    SUM(first_side * LN(GREATEST(first_side, 1) / $unit) + second_side * LN(GREATEST(second_side, 1) / $unit)) AS purity
  FROM sides
  GROUP BY part, attribute, rank
), ranked AS (
  SELECT
    part, attribute, rank, next_rank,
    COUNT(*) OVER (PARTITION BY part, attribute) AS tried,
    ROW_NUMBER() OVER (
      PARTITION BY part, attribute
      ORDER BY
        FLOOR((below * LN(below / $unit) + above * LN(above / $unit) - purity) / (below + above) * 1e10 + 0.5),
        rank
    ) AS place
  FROM cuts
  WHERE below > 0 AND above > 0 AND $large_enough
)
SELECT r.part, r.attribute, r.rank, r.next_rank, r.tried, s.label, s.first_side, s.second_side
FROM ranked AS r
JOIN sides AS s ON s.part = r.part AND s.attribute = r.attribute AND s.rank = r.rank
WHERE r.place <= 2
