-- The items of the $sets, by the codes of the $items that have their $text.
-- A set with an item that no basket holds is left out.
-- One row is one item of one set, in the `position` that it is looked for: the rarest first.
WITH coded AS (
  SELECT e.set_id, e.size, i.code
  FROM (SELECT set_id, group_id, ARRAY_LENGTH(items) AS size, UNNEST(items) AS item FROM $sets AS s) AS e
  JOIN $items AS i ON i.group_id = e.group_id AND i.text = $text
)
SELECT set_id, size, code, position
FROM (
  SELECT
    *,
    COUNT(*) OVER (PARTITION BY set_id) AS found,
    ROW_NUMBER() OVER (PARTITION BY set_id ORDER BY code DESC) AS position
  FROM coded
) AS placed
WHERE found = size
