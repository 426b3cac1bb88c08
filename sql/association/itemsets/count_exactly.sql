-- One row is one of the usable $items, with its group and the number of the $baskets that hold it.
SELECT i.group_id, COUNT(*) AS count
FROM (SELECT UNNEST(LIST_DISTINCT(codes)) AS code FROM $baskets AS b) AS l
JOIN $items AS i ON i.code = l.code AND i.lines > 0
GROUP BY i.group_id, i.code
