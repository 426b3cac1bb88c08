-- $cells has a `slot` and a `cell`, whose $value is NULL if it is blank.
-- One row is a slot: how many values it has, how many different ones, and how many of those another slot has too.
WITH trimmed AS (
  SELECT slot, $value AS item FROM $cells AS c
), items AS (
  SELECT slot, COUNT(*) AS times, COUNT(*) OVER (PARTITION BY item) AS slots
  FROM trimmed
  WHERE item IS NOT NULL
  GROUP BY slot, item
)
SELECT slot, SUM(times) AS known, COUNT(*) AS different, COUNT(CASE WHEN slots > 1 THEN 1 END) AS shared
FROM items
GROUP BY slot
