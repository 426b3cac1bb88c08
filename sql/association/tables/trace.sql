-- The published `_trace`: the $trace of every level, with the $by columns of its $groups.
-- One row is one candidate.
SELECT $by, t.size, t.items, t.count, t.fate
FROM $trace AS t
JOIN $groups AS g ON g.group_id = t.group_id
