-- One row is one of the $baskets, with its codes below $cutoff.
SELECT group_id, head, weight, LIST_FILTER(codes, lambda x: x < $cutoff) AS codes
FROM $baskets AS b
