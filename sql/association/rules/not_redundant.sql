-- One row is one of the $rules that none of the $comparisons has found redundant.
SELECT r.*
FROM $rules AS r
ANTI JOIN (SELECT lhs_id, rhs_id FROM $comparisons AS c WHERE is_redundant) AS c
  ON c.lhs_id = r.lhs_id AND c.rhs_id = r.rhs_id
