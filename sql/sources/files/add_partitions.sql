-- One row is one of the $rows, with the $keys that the folders of its file give.
SELECT * FROM $rows AS r JOIN $keys AS k USING (sqlmine_file)
