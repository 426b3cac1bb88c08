-- One row is one of the $records that none of the $rules $covers.
SELECT k.*
FROM $records AS k
ANTI JOIN (SELECT r.number FROM $records AS r CROSS JOIN $rules AS u WHERE $covers) AS c ON c.number = k.number
