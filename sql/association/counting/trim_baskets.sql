-- Keep the items that $thresholds shortlists, once each.
-- One row is one of the $baskets, with its $weight.
WITH shortlisted AS (
  SELECT b.head, $weight AS weight, LIST_FILTER(b.codes, lambda x: x < t.cutoff) AS kept
  FROM $baskets AS b
  JOIN $thresholds AS t ON t.group_id = b.group_id
)
SELECT head, LIST_DISTINCT(kept) AS codes, weight
FROM shortlisted
