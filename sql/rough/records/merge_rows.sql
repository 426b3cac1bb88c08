-- Merge the $rows that are equal in their $packed $words and their class.
-- One row is one record: how many rows it stands for, the least $name among them, the `labels` of all the rows with the
-- $same_words, and an id made of the $outcome that a reduct must tell: see records.py.
WITH merged AS (
  SELECT $words, label, COUNT(*) AS count, MIN(name) AS name
  FROM (SELECT $packed AS $words, label, $name AS name FROM $rows AS r) AS packed
  GROUP BY $words, label
), mixed AS (
  SELECT $words, LIST_SORT(LIST(label)) AS labels
  FROM (SELECT *, COUNT(*) OVER (PARTITION BY $words) AS classes FROM merged) AS counted
  WHERE classes > 1
  GROUP BY $words
), numbered AS (
  SELECT r.*, COALESCE(m.labels, [r.label]) AS labels, ROW_NUMBER() OVER (ORDER BY r.$words, r.label) AS number
  FROM merged AS r
  LEFT JOIN mixed AS m ON $same_words
)
SELECT *, (CAST($outcome AS BIGINT) << 32) + number AS record_id
FROM numbered
