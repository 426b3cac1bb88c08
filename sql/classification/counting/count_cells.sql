-- Answer several $questions at once. Each of their rows is counted under every one of its `keys`, less the bits that
-- its `mask` drops. A class takes $label_bits, and is in the row's `base`: see sqlmine/packings/cells.py.
-- One row is one class under one key of one question, with its weight.
SELECT ((one_key & mask) << $label_bits) | base AS cell, CAST(SUM(weight) AS BIGINT) AS weight
FROM (SELECT UNNEST(keys) AS one_key, mask, base, weight FROM $questions AS q) AS keyed
GROUP BY 1
