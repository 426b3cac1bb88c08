-- Count the $rules of the loosest run that each of the $settings would keep, in each of the $groups. A rule $is_classic
-- if it reaches a setting's support and confidence, and $is_kept if its lift and interest too; it $holds_reversed if
-- its reverse does. $same_group joins a rule to its group, which has $by columns. One row is one setting in one group.
WITH counted AS (
  SELECT
    g.sqlmine_group,
    s.setting_id,
    COUNT(*) AS classic_rules,
    COUNT(*) FILTER (WHERE $is_kept) AS kept_rules,
    COUNT(*) FILTER (WHERE $is_kept AND $holds_reversed) AS both_ways
  FROM $rules AS r
  JOIN $groups AS g ON $same_group
  CROSS JOIN $settings AS s
  WHERE r.count >= s.min_count AND $is_classic
  GROUP BY g.sqlmine_group, s.setting_id
)
SELECT
  $by,
  s.setting_id,
  NULLIF(s.min_support, 0) AS min_support,
  NULLIF(s.min_count, 0) AS min_count,
  s.min_confidence, s.min_lift, s.interest, s.min_interest,
  COALESCE(c.classic_rules, 0) AS classic_rules,
  COALESCE(c.kept_rules, 0) AS kept_rules,
  COALESCE(c.both_ways, 0) AS both_ways,
  CAST(c.classic_rules - c.kept_rules AS DOUBLE) / c.classic_rules AS improvement
FROM $groups AS g
CROSS JOIN $settings AS s
LEFT JOIN counted AS c ON c.sqlmine_group = g.sqlmine_group AND c.setting_id = s.setting_id
