-- One row is one of the merged $heads that is not empty, with the codes of its $items. A head has $width bits.
SELECT h.group_id, h.head, h.weight, LIST(i.code) AS codes
FROM $heads AS h
JOIN (SELECT * FROM $items AS i WHERE place < $width) AS i ON i.group_id = h.group_id
WHERE h.head & i.head_bit <> 0
GROUP BY h.group_id, h.head, h.weight
