-- The published `_blocks`, from the $cells and $classes. $columns are ours, and $named are the same under the user's
-- names. One row is one block.
SELECT
  CAST(ROW_KEY() AS BIGINT) AS block_id,
  $named,
  b.block_size,
  CASE WHEN c.label IS NULL THEN 'boundary' ELSE 'positive' END AS block_region,
  c.class AS lower_of,
  b.upper_of,
  b.classes > 1 AS is_contradictory
FROM (
  SELECT
    $columns,
    block_size,
    COUNT(*) AS classes,
    MAX(CASE WHEN is_in_lower THEN label END) AS label,
    LIST_SORT(LIST(class) FILTER (WHERE is_in_upper)) AS upper_of
  FROM $cells AS c
  GROUP BY $columns, block_size
) AS b
LEFT JOIN $classes AS c ON c.label = b.label
