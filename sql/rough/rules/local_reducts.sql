-- The published `_local_reducts`. Each of the $rows has its key's $rank in $names, and is $packed into $words; one of
-- the $records has the $same_words. A minimal rule of its own one of the $concepts, among the $rules, gives a local
-- reduct if it $covers the record.
-- One row is one local reduct of one row.
SELECT k.record, u.attributes, u.size
FROM (SELECT d.value AS record, $packed AS $words, label FROM $rows AS e JOIN $names AS d ON d.rank = $rank) AS k
JOIN $records AS r ON r.label = k.label AND $same_words
JOIN $concepts AS c ON c.labels = r.labels
JOIN $rules AS u ON u.concept = c.concept
WHERE $covers
