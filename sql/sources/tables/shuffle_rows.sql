-- Put the $rows of each class in an order that depends only on their contents, the $keys, and a seed. Equal rows are
-- interchangeable, so any numbering of them will do. $mixed scrambles that `number`.
-- One row is one row, with its $columns and its `place` in the order: consecutive places make a stratified sample.
SELECT $columns, label, weight, ROW_NUMBER() OVER (PARTITION BY label ORDER BY $mixed, number) - 1 AS place
FROM (SELECT r.*, ROW_NUMBER() OVER (PARTITION BY label ORDER BY $keys, weight) AS number FROM $rows AS r) AS numbered
