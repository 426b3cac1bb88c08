-- Replace the $values of the $rows by their ranks among each attribute's $entries. The join is repeated for each
-- attribute, under its one of the $names. One row is one example, with the columns that are $carried.
SELECT $names.rank AS $names, e.$carried
FROM $rows AS e
LEFT JOIN $entries AS $names ON $names.value = e.$values
