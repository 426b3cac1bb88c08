-- Gather the $lines that share a $key. $matches joins a line `l` to its item `i` among the coded $items.
-- One row is one basket that holds any: its $group, its head items as bits, its $weight, and $more under their $names.
SELECT $group AS group_id, BIT_OR(i.head_bit) AS head, $weight AS weight, $more AS $names
FROM $lines AS l
JOIN $items AS i ON $matches
GROUP BY $key
