-- Take each pair of the $counts apart into its $larger and $smaller code, and put those in the order of the frequent $items.
-- One row is one pair of frequent items that $is_wanted.
WITH coded AS (
  SELECT $larger AS a, $smaller AS b, count FROM $counts AS c
)
SELECT
  LEAST(x.item_id, y.item_id) AS prefix_id,
  GREATEST(x.item_id, y.item_id) AS item_id,
  CAST(c.count AS BIGINT) AS count
FROM coded AS c
JOIN $items AS x ON x.code = c.a
JOIN $items AS y ON y.code = c.b
WHERE $is_wanted
