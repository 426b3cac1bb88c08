-- One row is one record of one of the $goals, if that goal's own one of the $rules $covers it.
SELECT r.goal, r.codes, r.count AS weight
FROM $goals AS r
JOIN $rules AS u ON u.goal = r.goal
WHERE $covers
