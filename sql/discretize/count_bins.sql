-- One row is one $bin, with the number of the $rows that fall in it.
SELECT bin, COUNT(*) AS count
FROM (SELECT $bin AS bin FROM $rows AS r) AS binned
GROUP BY bin
