-- Extend the $paths of the sets by their $elements at one $position. Sets that start alike share a node.
-- One row is one set at one node of the trie.
SELECT
  e.set_id, e.size, e.code, p.node_id AS parent_id,
  CAST(MIN(e.set_id) OVER (PARTITION BY p.node_id, e.code) AS BIGINT) * 1024 + $position AS node_id
FROM $paths AS p
JOIN $elements AS e ON e.set_id = p.set_id AND e.position = $position
