-- The $cells that a run needs from a file's $rows.
-- One row is one row of the file, marked if it $is_blank in every column.
SELECT $cells, $is_blank AS sqlmine_blank
FROM $rows AS r
