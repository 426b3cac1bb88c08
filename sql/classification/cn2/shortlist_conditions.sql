-- The best ways to extend each member of the beam, which is a part, by one of the $sides of a value.
-- An extension must cover at least $least, and fewer rows than the member; $wholes has each member's weight.
-- It is significant if its likelihood ratio against the $priors reaches $critical. $quality scores it.
-- For each attribute, the best $width are kept, significant or not; only the best one if it $is_ordered.
-- One row is one class among the rows that one extension covers.
WITH sides AS (
  SELECT part, attribute, rank, label, side, CASE side WHEN 0 THEN first_side ELSE second_side END AS n
  FROM (SELECT *, UNNEST([0, 1]) AS side FROM $sides AS s) AS each_side
), present AS (
  SELECT * FROM sides WHERE n > 0
), scored AS (
  SELECT
    s.part, s.attribute, s.rank, s.side,
    SUM(s.n) AS covered,
    FLOOR($quality * 1e10 + 0.5) AS quality,
    2 * (SUM(s.n * LN(s.n / p.share)) - SUM(s.n) * LN(CAST(SUM(s.n) AS DOUBLE))) >= $critical AS is_significant
  FROM present AS s
  JOIN $priors AS p ON p.label = s.label
  GROUP BY s.part, s.attribute, s.rank, s.side
), ranked AS (
  SELECT
    s.*,
    ROW_NUMBER() OVER (
      PARTITION BY s.part, s.attribute, s.side, s.is_significant ORDER BY s.quality DESC, s.covered DESC, s.rank
    ) AS place
  FROM scored AS s
  JOIN $wholes AS w ON w.part = s.part
  WHERE s.covered >= $least AND s.covered < w.weight
), shortlist AS (
  SELECT
    *,
    ROW_NUMBER() OVER (
      PARTITION BY part, is_significant ORDER BY quality DESC, covered DESC, side, attribute, rank
    ) AS overall
  FROM ranked
  WHERE place <= CASE WHEN $is_ordered THEN 1 ELSE $width END
)
SELECT s.part, s.attribute, s.rank, s.side, s.label, s.n
FROM present AS s
JOIN shortlist AS b ON b.part = s.part AND b.attribute = s.attribute AND b.rank = s.rank AND b.side = s.side
WHERE b.overall <= 2 * $width
