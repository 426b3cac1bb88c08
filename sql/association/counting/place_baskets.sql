-- Give each of the $baskets a bit, $bits to a word and $block_words words to a block. The baskets of a block are of one
-- group and have one weight: the heavier ones, of sqlmine/packings/two_counts.py, take the odd blocks.
-- A bitmap is some $words, which have these $numbers.
-- One row is one of the frequent $items in one block, with the bits of the baskets that hold it.
WITH numbered AS (
  SELECT codes, weight, CAST(ROW_NUMBER() OVER (PARTITION BY group_id, weight ORDER BY row_id) - 1 AS INT) AS n
  FROM $baskets AS b
), lines AS (
  SELECT weight, n // $bits AS word, CAST(1 AS BIGINT) << (n % $bits) AS bit, UNNEST(codes) AS code FROM numbered
), words AS (
  SELECT
    code, weight, 2 * (word // $block_words) + CAST(weight > 1 AS INT) AS block, word % $block_words AS position,
    BIT_OR(bit) AS bits
  FROM lines
  GROUP BY code, weight, word
)
SELECT i.item_id AS itemset_id, w.weight, w.block, BIT_OR(w.bits * CAST(w.position = $numbers AS INT)) AS $words
FROM words AS w
JOIN $items AS i ON i.code = w.code
GROUP BY i.item_id, w.weight, w.block
