-- The one row holds the size of the family that the average node of the $paths is in.
SELECT COALESCE(SUM(children * children) / SUM(children), 0) AS children
FROM (SELECT COUNT(DISTINCT node_id) AS children FROM $paths AS p GROUP BY parent_id) AS families
