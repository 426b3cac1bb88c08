-- Go from the $masks of each parent to those of its children among the $prefixes: keep the rows that hold the child's
-- last item, cut them down to the $partners that its $candidates ask about, and merge. A mask is some $words, and a
-- child's last item has its one bit in the $last_words. With one word, $holds_last_item is `m.w0 & c.last0 <> 0` and
-- $holds_any_wanted is `m.w0 & c.w0 <> 0`.
-- One row stands for `weight` baskets that hold one prefix and the same of those partners.
WITH wanted AS (
  SELECT c.prefix_id, BIT_OR(p.$words) AS $words
  FROM $candidates AS c
  JOIN $partners AS p ON p.anchor_id = c.anchor_id AND p.item_id = c.item_id
  GROUP BY c.prefix_id
), children AS (
  SELECT w.*, i.parent_id, p.$words AS $last_words
  FROM wanted AS w
  JOIN $prefixes AS i ON i.itemset_id = w.prefix_id
  JOIN $partners AS p ON p.anchor_id = i.anchor_id AND p.item_id = i.item_id
), narrowed AS (
  SELECT c.prefix_id, m.$words & c.$words AS $words, m.weight
  FROM $masks AS m
  JOIN children AS c ON c.parent_id = m.itemset_id
  WHERE $holds_last_item AND $holds_any_wanted
)
SELECT prefix_id AS itemset_id, $words, CAST(SUM(weight) AS BIGINT) AS weight
FROM narrowed
GROUP BY prefix_id, $words
