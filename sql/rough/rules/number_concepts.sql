-- One row is one list of labels that a block of the $records has, numbered as a concept.
SELECT CAST(ROW_NUMBER() OVER () AS INT) AS concept, labels
FROM $records AS r
GROUP BY labels
