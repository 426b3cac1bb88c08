-- Match the items on the $sides of the $rules, by their $known_text, with the $text of the new $items.
-- One row is the items with one $name: how many the rules have, and how many of them are present; how many should
-- have been in $due baskets, and are in none; the new lines, and those with other items; and an unmatched item of each.
WITH known AS (
  SELECT $known_text AS text, MAX(support * sqlmine_baskets) >= $due AS is_due
  FROM (
    SELECT support, sqlmine_baskets, UNNEST($sides) AS item
    FROM $rules AS r
    WHERE sqlmine_group IS NOT NULL
  ) AS named
  GROUP BY 1
), present AS (
  SELECT $text AS text, CAST(SUM(lines) AS BIGINT) AS lines FROM $items AS i WHERE lines > 0 GROUP BY 1
)
SELECT
  $name AS name,
  COUNT(k.text),
  COUNT(k.text) FILTER (WHERE p.text IS NOT NULL),
  COUNT(*) FILTER (WHERE k.is_due),
  COUNT(*) FILTER (WHERE k.is_due AND p.text IS NULL),
  COALESCE(SUM(p.lines), 0),
  COALESCE(SUM(p.lines) FILTER (WHERE k.text IS NULL), 0),
  MIN(k.text) FILTER (WHERE p.text IS NULL),
  MIN(p.text) FILTER (WHERE k.text IS NULL)
FROM known AS k
FULL JOIN present AS p ON p.text = k.text
GROUP BY 1
HAVING COUNT(k.text) > 0
