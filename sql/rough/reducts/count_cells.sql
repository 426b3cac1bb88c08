-- The $records as the cells of approximations/count_cells.sql, for blocks of all the attributes: the $words.
-- One row is one of the $classes within one block.
SELECT
  c.class, r.count, SUM(r.count) OVER (PARTITION BY $words) AS block_size,
  ARRAY_LENGTH(r.labels) = 1 AS is_in_lower, TRUE AS is_in_upper
FROM $records AS r
JOIN $classes AS c ON c.label = r.label
