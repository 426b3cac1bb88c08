-- Cut the $records into so many $goals, of neighbours: their numbers are in the order of their $words.
-- One row is one record, with its goal.
SELECT number, count, codes, $words, CAST(NTILE($goals) OVER (ORDER BY number) - 1 AS INT) AS goal
FROM $records AS r
