-- LEM2's choice in each goal: the pairs of attribute and value that match the most rows, then those that match the fewest
-- in the whole table by their $sizes. In a cell of the $counts, the goal takes the low $label_bits, and the code the rest.
-- One row is one of a goal's best pairs, with its place among them and its rows; a goal has at most $most.
WITH pairs AS (
  SELECT cell & ((1 << $label_bits) - 1) AS goal, cell >> $label_bits AS code, weight FROM $counts AS c
), ranked AS (
  SELECT p.*, ROW_NUMBER() OVER (PARTITION BY p.goal ORDER BY p.weight DESC, s.count, p.code) AS place
  FROM pairs AS p
  JOIN $sizes AS s ON s.code = p.code
)
SELECT goal, place, code, weight
FROM ranked
WHERE place <= $most
