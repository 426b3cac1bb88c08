-- Pass the $members of each parent on to its children among the $conjunctions, where the record has the child's code. A
-- code is attribute * $stride + rank. One row is one of the $records that one conjunction covers.
SELECT c.conjunction_id, c.code // $stride AS last_attribute, m.number, m.is_inside
FROM (
  SELECT m.conjunction_id, m.last_attribute, m.number, m.is_inside, UNNEST(r.codes) AS code
  FROM $members AS m
  JOIN $records AS r ON r.number = m.number
) AS m
JOIN $conjunctions AS c ON c.parent_id = m.conjunction_id AND c.code = m.code
WHERE m.code >= (m.last_attribute + 1) * $stride
