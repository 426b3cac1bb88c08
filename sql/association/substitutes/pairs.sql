-- The published `_pairs`. One row is one of the $pairs of $items, with the $by columns of its $groups, and $more.
SELECT
  $by,
  CASE WHEN x.item < y.item THEN [x.item, y.item] ELSE [y.item, x.item] END AS items,
  p.count, p.expected, p.count / p.expected AS lift, p.p_value, p.p_adjusted, $more
FROM $pairs AS p
JOIN $items AS x ON x.code = p.a
JOIN $items AS y ON y.code = p.b
JOIN $groups AS g ON g.group_id = p.group_id
