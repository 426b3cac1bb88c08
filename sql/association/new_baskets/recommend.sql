-- One row is one of the $ranked $offers for one of the $baskets, with the $keys of that and of its one of the $groups,
-- and the $columns of its rule among the $rules, if it has one.
SELECT $keys, t.rank, o.item AS recommendation, $columns
FROM $ranked AS t
JOIN $baskets AS k ON k.basket_id = t.basket_id
JOIN $groups AS g ON g.group_id = k.group_id
JOIN $offers AS o ON o.place = t.place
LEFT JOIN $rules AS r ON r.rule_id = o.rule_id
