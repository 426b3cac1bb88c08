-- The one row holds the mean length of the $baskets, and that of the basket which the average line is in.
-- The second stands for those that get past a trie's root, since a basket reaches more nodes the longer it is.
SELECT COALESCE(AVG(length), 0) AS mean, COALESCE(SUM(length * length) / NULLIF(SUM(length), 0), 0) AS by_lines
FROM (SELECT CAST(ARRAY_LENGTH(codes) AS DOUBLE) AS length FROM $baskets AS b) AS lengths
