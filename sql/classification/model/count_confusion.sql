-- One row is one pair of an $actual class and a $predicted one among the rows of $source; at most $most.
SELECT actual, predicted, COUNT(*) AS count
FROM (SELECT $actual AS actual, $predicted AS predicted FROM $source AS s) AS scored
WHERE actual IS NOT NULL
GROUP BY actual, predicted
LIMIT $most
