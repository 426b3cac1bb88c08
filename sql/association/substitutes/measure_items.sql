-- One row is one item, with its norm over the $sizes, unless even a partner that was the commonest item of every size
-- could not meet it in at $least so many baskets.
SELECT s.group_id, s.code, SQRT(SUM(s.count * s.count * s.share)) AS norm
FROM $sizes AS s
JOIN (SELECT group_id, place, MAX(count) AS most FROM $sizes AS s GROUP BY group_id, place) AS m
  ON m.group_id = s.group_id AND m.place = s.place
GROUP BY s.group_id, s.code
HAVING SUM(s.count * m.most * s.share) >= $least
