-- Credit each of the $rows to its $owners: the positions of the rules that count it as covered.
-- One row is one class among the rows that one rule covers.
SELECT
  owner, label, COUNT(*) AS examples, CAST(SUM(weight) AS BIGINT) AS weight, CAST(SUM(own_weight) AS BIGINT) AS own_weight
FROM (SELECT label, weight, own_weight, UNNEST($owners) AS owner FROM $rows AS r) AS owned
GROUP BY owner, label
