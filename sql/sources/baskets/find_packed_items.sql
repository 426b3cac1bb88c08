-- The one row holds the lines of all the $items, those of the items whose $text holds a $separator, and one such text.
SELECT SUM(all_lines), SUM(all_lines) FILTER (WHERE is_packed), MIN(text) FILTER (WHERE is_packed)
FROM (
  SELECT all_lines, $text AS text, REGEXP_MATCHES($text, $separator) AS is_packed FROM $items AS i WHERE item IS NOT NULL
) AS t
