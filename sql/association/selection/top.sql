-- One row is one of the $rows that is among the $top of its group by the $score, or is tied with one that is.
SELECT *
FROM (SELECT *, RANK() OVER (PARTITION BY sqlmine_group ORDER BY $score DESC) AS sqlmine_rank FROM $rows AS r) AS ranked
WHERE sqlmine_rank <= $top
