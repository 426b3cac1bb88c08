-- One row is one of the $items that has at least the $fewest lines that its own one of the $groups asks for.
SELECT i.*
FROM $items AS i
JOIN (SELECT group_id, $fewest AS fewest FROM $groups AS g) AS g ON g.group_id = i.group_id
WHERE i.lines >= g.fewest
