-- One row is one method of the $rates, with its baskets and its hits in all the groups.
SELECT method, SUM(baskets), SUM(hits) FROM $rates AS r GROUP BY method
