-- One row is one of the $itemsets, with the `words` for its items: their $names, or else their $text.
WITH named AS (
  SELECT e.itemset_id, LIST(COALESCE(n.name, $text)) AS words
  FROM (SELECT itemset_id, UNNEST(items) AS item FROM $itemsets AS i) AS e
  LEFT JOIN (SELECT item AS key, name FROM $names AS n) AS n ON n.key = $text
  GROUP BY e.itemset_id
)
SELECT i.*, n.words
FROM $itemsets AS i
JOIN named AS n ON n.itemset_id = i.itemset_id
