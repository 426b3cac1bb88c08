-- One row is one of the $rows, with the positions of the $first and the $last rule that it matches. A row that matches
-- none has a first that is too high, and a last that is too low.
SELECT *, $first AS first_owner, $last AS last_owner
FROM $rows AS r
