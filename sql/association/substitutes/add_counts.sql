-- One row is one of the $pairs, with what the $counts have at its one of the $places, and its group's number of tests.
SELECT p.*, CAST(COALESCE(c.count, 0) AS BIGINT) AS count, t.tests
FROM $pairs AS p
JOIN (SELECT group_id, COUNT(*) AS tests FROM $pairs AS p GROUP BY group_id) AS t ON t.group_id = p.group_id
JOIN $places AS r ON r.a = p.a
LEFT JOIN $counts AS c ON c.place = r.start + p.b
