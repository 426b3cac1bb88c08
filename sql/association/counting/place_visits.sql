-- Give each of the $baskets a bit, by the $visits with the $same_key. A block is $depth visits of $breadth words of
-- $bits customers, whose further visits are in the next blocks, up to $layers in all. Its $words have these $numbers.
-- One row is one of the frequent $items in one block, with the bits of the baskets that hold it.
WITH placed AS (
  SELECT
    b.codes,
    o.customer // ($bits * $breadth) * $layers + o.visit // $depth AS block,
    CAST(o.customer // $bits % $breadth * $depth + o.visit % $depth AS INT) AS position,
    CAST(1 AS BIGINT) << CAST(o.customer % $bits AS INT) AS bit
  FROM $baskets AS b
  JOIN $visits AS o ON $same_key
)
SELECT i.item_id AS itemset_id, 1 AS weight, l.block, BIT_OR(l.bit * CAST(l.position = $numbers AS INT)) AS $words
FROM (SELECT block, position, bit, UNNEST(codes) AS code FROM placed) AS l
JOIN $items AS i ON i.code = l.code
GROUP BY i.item_id, l.block
