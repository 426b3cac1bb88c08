-- One row is one of the $popular items, for a node of its own for each of the $groups: first the $most commonest in
-- that group, and then in all of them together, for a group that has too few or is new.
WITH own AS (
  SELECT
    sqlmine_group AS group_id, recommendation AS item, 1 AS tier,
    ROW_NUMBER() OVER (PARTITION BY sqlmine_group ORDER BY count DESC, recommendation) AS place
  FROM $popular AS p
  WHERE sqlmine_group IS NOT NULL
), overall AS (
  SELECT recommendation AS item, 2 AS tier, ROW_NUMBER() OVER (ORDER BY SUM(count) DESC, recommendation) AS place
  FROM $popular AS p
  GROUP BY recommendation
)
SELECT group_id, -group_id AS node_id, CAST(NULL AS BIGINT) AS rule_id, item, tier, place
FROM (SELECT * FROM own UNION ALL SELECT g.group_id, o.* FROM $groups AS g CROSS JOIN overall AS o) AS listed
WHERE place <= $most
