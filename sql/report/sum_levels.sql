-- One row is one size among the $levels, with its candidates in all the groups.
SELECT size, SUM(joined) AS joined, SUM(counted) AS counted, SUM(frequent) AS frequent
FROM $levels AS l
GROUP BY size
ORDER BY size
