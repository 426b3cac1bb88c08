-- Go from the $bitmaps of each parent to those of its children among the $prefixes that have $candidates: AND its $words
-- with those of the child's last item, among the $items, in the $same_block.
-- With one word, $shares_a_basket is `m.w0 & i.w0 <> 0`.
-- One row is one prefix in one block, with the bits of the baskets that hold it.
WITH children AS (
  SELECT p.itemset_id, p.parent_id, p.item_id
  FROM $prefixes AS p
  SEMI JOIN $candidates AS c ON c.prefix_id = p.itemset_id
)
SELECT c.itemset_id, m.weight, m.block, m.$words & i.$words AS $words
FROM $bitmaps AS m
JOIN children AS c ON c.parent_id = m.itemset_id
JOIN $items AS i ON $same_block
WHERE $shares_a_basket
