-- One row is one of the $items that has at least the $fewest lines that its own one of the $groups asks for.
-- An item with marks stays however rare it is, since it marks its baskets.
SELECT i.*
FROM $items AS i
JOIN (SELECT group_id, $fewest AS fewest FROM $groups AS g) AS g ON g.group_id = i.group_id
WHERE i.lines >= g.fewest OR i.marks <> 0
