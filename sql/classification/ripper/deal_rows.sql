-- The shuffled $rows as RIPPER works on them. The rows of one block share their $noise, so a split can
-- draw exactly one of them for pruning. One row is one example: its $columns, and the same as $codes.
SELECT $columns, label, weight, place, $noise AS noise, $codes AS codes
FROM $rows AS r
