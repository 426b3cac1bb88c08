-- The $records that stand for the coded $rows whose $key has a $rank. A row is $packed into $words, and its record has
-- the $same_words. One row is one record; there are at most two.
SELECT r.number, r.labels
FROM $records AS r
JOIN (SELECT $packed AS $words, label FROM $rows AS e WHERE $key = $rank) AS k ON k.label = r.label AND $same_words
LIMIT 2
