-- One row is one set, with the $totals of its own $lines under their $names.
SELECT set_id, $totals AS $names
FROM $lines AS l
GROUP BY set_id
