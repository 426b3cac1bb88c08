-- Turn the support threshold $p / $q into a count for each of the $groups, rounding up in integers.
-- $min_count is a floor under it, and a group's `settled_count` among the $settled overrides both. An item with
-- fewer lines than that count cannot be frequent; the other $items are shortlisted, or all are if $shortlists_all.
-- They have the group's codes below `cutoff`. One row is one group, with its threshold in the $unit of the counts.
WITH scaled AS (
  SELECT g.group_id, s.settled_count, CAST(g.baskets AS DECIMAL(38, 0)) * $p + ($q - 1) AS share
  FROM $groups AS g
  LEFT JOIN $settled AS s ON s.group_id = g.group_id
), thresholds AS (
  SELECT
    group_id,
    COALESCE(settled_count, GREATEST(CAST(ROUND((share - share % $q) / $q) AS BIGINT), $min_count)) AS min_count
  FROM scaled
), counted AS (
  SELECT
    t.group_id,
    t.min_count,
    MIN(i.code) AS first_code,
    COUNT(*) FILTER (WHERE i.lines >= CASE WHEN $shortlists_all THEN 1 ELSE t.min_count END) AS shortlisted
  FROM thresholds AS t
  JOIN $items AS i ON i.group_id = t.group_id
  GROUP BY t.group_id, t.min_count
)
SELECT group_id, min_count * $unit AS min_count, shortlisted, CAST(first_code + shortlisted AS INT) AS cutoff
FROM counted
