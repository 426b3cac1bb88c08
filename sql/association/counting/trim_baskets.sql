-- Keep the items that $thresholds shortlists, once each.
-- One row is one of the $baskets.
WITH shortlisted AS (
  SELECT b.head, LIST_FILTER(b.codes, lambda x: x < t.cutoff) AS kept
  FROM $baskets AS b
  JOIN $thresholds AS t ON t.group_id = b.group_id
)
SELECT head, LIST_DISTINCT(kept) AS codes, 1 AS weight
FROM shortlisted
