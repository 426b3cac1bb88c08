-- The next level: the candidates whose $counts reach the threshold, numbered from $last_id + 1.
-- Each extends one of the $prefixes by one of the $items.
-- One row is one frequent itemset, with its $members under their $names.
SELECT
  CAST($last_id + ROW_NUMBER() OVER () AS INT) AS itemset_id,
  c.prefix_id AS parent_id,
  c.item_id,
  p.anchor_id,
  p.group_id,
  $members AS $names,
  c.count,
  p.marks | i.marks AS marks
FROM $counts AS c
JOIN $items AS i ON i.item_id = c.item_id AND c.count >= i.min_count
JOIN $prefixes AS p ON p.itemset_id = c.prefix_id
