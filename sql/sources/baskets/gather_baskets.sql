-- Gather the $lines that share a $key. $matches joins a line `l` to its item `i` among the coded $items. One row is one
-- basket: its head items as bits, the codes of all its lines, repeats included, and any $more under their $names.
SELECT MIN(i.group_id) AS group_id, BIT_OR(i.head_bit) AS head, LIST(i.code) AS codes, $more AS $names
FROM $lines AS l
JOIN $items AS i ON $matches
GROUP BY $key
