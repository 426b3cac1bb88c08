-- One row is one of the $owners and one item of the $pairs that is in any of their $baskets, found by the $same_key.
SELECT DISTINCT l.owner, l.code
FROM (SELECT o.owner, UNNEST(b.codes) AS code FROM $baskets AS b JOIN $owners AS o ON $same_key) AS l
SEMI JOIN (SELECT UNNEST([a, b]) AS code FROM $pairs AS p) AS p ON p.code = l.code
