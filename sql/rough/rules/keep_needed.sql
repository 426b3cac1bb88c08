-- Keep the $extensions of $size conditions in which every condition is needed: leaving it out lets in another
-- outsider. Each subset must so be among the $conjunctions one shorter. It is the parent, or one of the parent's
-- subsets extended. One row is one conjunction, numbered on from $last_id, with the ids of its subsets. With no
-- outsiders it is a rule.
WITH extensions AS (
  SELECT e.*, p.concept, p.codes, p.subsets
  FROM $extensions AS e
  JOIN $conjunctions AS p ON p.conjunction_id = e.parent_id AND p.outsiders > e.outsiders
), linked AS (
  SELECT e.parent_id, e.code, LIST(s.conjunction_id) AS subsets
  FROM (SELECT parent_id, code, outsiders, UNNEST(subsets) AS subset_id FROM extensions) AS e
  JOIN $conjunctions AS s ON s.parent_id = e.subset_id AND s.code = e.code AND s.outsiders > e.outsiders
  GROUP BY e.parent_id, e.code
  HAVING COUNT(*) = $size - 1
)
SELECT
  CAST($last_id + ROW_NUMBER() OVER () AS INT) AS conjunction_id,
  e.concept, e.parent_id, e.code, e.outsiders,
  LIST_APPEND(e.codes, CAST(e.code AS BIGINT)) AS codes,
  LIST_APPEND(COALESCE(l.subsets, e.subsets), e.parent_id) AS subsets
FROM extensions AS e
LEFT JOIN linked AS l ON l.parent_id = e.parent_id AND l.code = e.code
WHERE l.subsets IS NOT NULL OR $size = 1
