-- The new $groups that none of the mined $levels is in.
-- One row is one of the $most largest, or first in $order: the baskets in all such groups, and then its own $texts.
SELECT CAST(SUM(baskets) OVER () AS BIGINT) AS unknown_baskets, $texts
FROM $groups AS g
ANTI JOIN $levels AS l ON l.sqlmine_group = g.group_id
ORDER BY baskets DESC, $order
LIMIT $most
