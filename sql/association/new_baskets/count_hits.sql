-- Set the hidden item of each of the $baskets against what the rules have $ranked for it, and the popular $offers.
-- Its rank among those is its `choice`, less the ones ahead of it that the basket holds or, in a filled list, was offered.
-- One row is one group: its baskets, and how many got any offer, and the hidden item in the $top, by each method.
WITH popular AS (
  SELECT -node_id AS group_id, code, choice FROM $offers AS o WHERE rule_id IS NULL
), lists AS (
  SELECT group_id, COUNT(*) AS choices FROM popular GROUP BY group_id
), asked AS (
  SELECT b.basket_id, b.group_id, b.hidden, p.choice AS hidden_choice, COALESCE(n.choices, 0) AS choices
  FROM $baskets AS b
  LEFT JOIN popular AS p ON p.code = b.hidden
  LEFT JOIN lists AS n ON n.group_id = b.group_id
), held AS (
  SELECT l.basket_id, COUNT(*) AS listed, COUNT(CASE WHEN p.choice < l.hidden_choice THEN 1 END) AS ahead
  FROM (
    SELECT b.basket_id, p.choice AS hidden_choice, UNNEST(b.codes) AS code
    FROM $baskets AS b
    LEFT JOIN popular AS p ON p.code = b.hidden
    WHERE ARRAY_LENGTH(b.codes) >= LEAST(p.choice - $top, (SELECT MIN(choices) FROM lists))
  ) AS l
  JOIN popular AS p ON p.code = l.code
  GROUP BY l.basket_id
), offered AS (
  SELECT
    r.basket_id,
    COUNT(*) AS offers,
    COUNT(CASE WHEN r.code = b.hidden THEN 1 END) AS hits,
    COUNT(CASE WHEN p.choice < b.hidden_choice THEN 1 END) AS ahead
  FROM $ranked AS r
  JOIN asked AS b ON b.basket_id = r.basket_id
  LEFT JOIN popular AS p ON p.group_id = b.group_id AND p.code = r.code
  GROUP BY r.basket_id
), scored AS (
  SELECT
    b.group_id,
    o.offers > 0 AS has_rules,
    o.hits > 0 AS rules_hit,
    b.choices > COALESCE(h.listed, 0) AS has_popular,
    b.hidden_choice - COALESCE(h.ahead, 0) AS popular_rank,
    COALESCE(o.offers - o.ahead, 0) AS pushed_down
  FROM asked AS b
  LEFT JOIN held AS h ON h.basket_id = b.basket_id
  LEFT JOIN offered AS o ON o.basket_id = b.basket_id
)
SELECT
  group_id,
  COUNT(*) AS baskets,
  COUNT(CASE WHEN has_rules THEN 1 END) AS rules_offered,
  COUNT(CASE WHEN rules_hit THEN 1 END) AS rules_hits,
  COUNT(CASE WHEN has_rules OR has_popular THEN 1 END) AS filled_offered,
  COUNT(CASE WHEN rules_hit OR popular_rank + pushed_down <= $top THEN 1 END) AS filled_hits,
  COUNT(CASE WHEN has_popular THEN 1 END) AS popular_offered,
  COUNT(CASE WHEN popular_rank <= $top THEN 1 END) AS popular_hits
FROM scored
GROUP BY group_id
