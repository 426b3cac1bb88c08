-- Where keep_needed starts: one row is one concept's conjunction of no conditions, from its $members.
SELECT
  conjunction_id, -1 - conjunction_id AS concept, 0 AS parent_id, -1 AS code,
  COUNT(*) FILTER (WHERE NOT is_inside) AS outsiders, CAST([] AS BIGINT[]) AS codes, CAST([] AS INT[]) AS subsets
FROM $members AS m
GROUP BY conjunction_id
