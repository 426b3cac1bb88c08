-- Extend each conjunction by each later attribute's value in one of its $members among the $records. A code is
-- attribute * $stride + rank.
-- One row is one extension that covers $least rows inside the concept, with the records that it covers outside.
SELECT conjunction_id AS parent_id, code, COUNT(*) FILTER (WHERE NOT is_inside) AS outsiders
FROM (
  SELECT m.conjunction_id, m.last_attribute, m.is_inside, r.count, UNNEST(r.codes) AS code
  FROM $members AS m
  JOIN $records AS r ON r.number = m.number
) AS cells
WHERE code >= (last_attribute + 1) * $stride
GROUP BY conjunction_id, code
HAVING SUM(count) FILTER (WHERE is_inside) >= $least
