-- One row is one of the $places, of which there are so many $counters, with the $count of the $baskets that hold its pair.
-- From ABS and the remainder the planner knows that an array can hold them.
SELECT ABS((start + b) % $counters) AS place, $count AS count
FROM (
  SELECT p.start, p.first_b, p.last_b, l.weight, UNNEST(l.codes) AS b
  FROM (SELECT codes, UNNEST(codes) AS a, weight FROM $baskets AS t) AS l
  JOIN $places AS p ON p.a = l.a
) AS pairs
WHERE b <= last_b AND b >= first_b
GROUP BY 1
