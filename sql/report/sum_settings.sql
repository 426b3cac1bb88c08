-- One row is one of the $most first settings of a $sweep, with its classic and its kept rules in all the groups.
SELECT setting_id, SUM(classic_rules) AS classic_rules, SUM(kept_rules) AS kept_rules
FROM $sweep AS s
GROUP BY setting_id
ORDER BY setting_id
LIMIT $most
