-- One row is one of the $wanted $records, with its key's rank as its name, its label and its $words.
SELECT r.number, r.name, r.label, $words
FROM $records AS r
JOIN $wanted AS w ON w.number = r.number
