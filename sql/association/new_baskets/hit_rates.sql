-- The published `_backtest`, from the $totals. One row is one method in one of the $groups, with its $by columns.
SELECT $by, t.method, t.baskets, t.offered, t.hits, t.hits / t.baskets AS hit_rate
FROM (
  SELECT group_id, 'rules' AS method, baskets, rules_offered AS offered, rules_hits AS hits FROM $totals AS t
  UNION ALL
  SELECT group_id, 'filled', baskets, filled_offered, filled_hits FROM $totals AS t
  UNION ALL
  SELECT group_id, 'popular', baskets, popular_offered, popular_hits FROM $totals AS t
) AS t
JOIN $groups AS g ON g.group_id = t.group_id
