-- Group the $rows into blocks that agree on the $columns. A class's share of a block is compared with the precision.
-- One row is one of the $classes within one block, and says whether the block $is_in_lower and $is_in_upper
-- approximation of that class.
WITH cells AS (
  SELECT $columns, label, COUNT(*) AS count FROM $rows AS r GROUP BY $columns, label
), sized AS (
  SELECT *, CAST(SUM(count) OVER (PARTITION BY $columns) AS BIGINT) AS block_size FROM cells
)
SELECT s.*, c.class, $is_in_lower AS is_in_lower, $is_in_upper AS is_in_upper
FROM sized AS s
JOIN $classes AS c ON c.label = s.label
