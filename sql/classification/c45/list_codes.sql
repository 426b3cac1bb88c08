-- One row is one of the $rows at the nodes that may be split, the $parts, with its $codes as a list.
SELECT r.part, r.label, r.weight, $codes AS codes
FROM $rows AS r
SEMI JOIN $parts AS p ON p.part = r.part
