-- The published `_classes`, from the $cells. One row is one class, with the rows in its approximations.
SELECT
  class, count, lower_count, upper_count, upper_count - lower_count AS boundary_count,
  CAST(lower_count AS DOUBLE) / NULLIF(upper_count, 0) AS accuracy
FROM (
  SELECT
    class,
    CAST(SUM(count) AS BIGINT) AS count,
    CAST(SUM(CASE WHEN is_in_lower THEN block_size ELSE 0 END) AS BIGINT) AS lower_count,
    CAST(SUM(CASE WHEN is_in_upper THEN block_size ELSE 0 END) AS BIGINT) AS upper_count
  FROM $cells AS c
  GROUP BY class
) AS classes
