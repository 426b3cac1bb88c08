-- Count the $lines of each item in each of the $groups, which are found by $same_group on the $by columns.
-- One row is one item of one group, with its $marks. Since a line may be repeated, `lines` only bounds the item's count
-- from above. It is 0 unless the item $is_usable, and `all_lines` is not.
WITH counted AS (
  SELECT $by, item, COUNT(*) AS all_lines, CASE WHEN item IS NOT NULL AND $is_usable THEN COUNT(*) ELSE 0 END AS lines
  FROM $lines AS l
  GROUP BY $by, item
)
SELECT i.group_id, l.*, $marks AS marks
FROM counted AS l
JOIN $groups AS i ON $same_group
