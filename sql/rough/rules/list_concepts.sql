-- Set each of the $records against each of the $concepts. A concept is the set of records for which $is_inside holds.
-- One row is one record under one concept's empty conjunction, whose id is negative.
SELECT -1 - c.concept AS conjunction_id, -1 AS last_attribute, r.number, $is_inside AS is_inside
FROM $records AS r
CROSS JOIN $concepts AS c
