-- One row is one of the $items and one of its partners, the larger code first, in one category that they share.
SELECT
  x.group_id, GREATEST(x.code, y.code) AS a, LEAST(x.code, y.code) AS b, x.category, LEAST(x.lines, y.lines) AS lines
FROM (
  SELECT group_id, category, code, lines, UNNEST(GENERATE_SERIES(CAST(1 AS BIGINT), partners)) AS partner
  FROM $items AS i
  WHERE partners > 0
) AS x
JOIN $items AS y ON y.group_id = x.group_id AND y.category = x.category AND y.place = x.partner
