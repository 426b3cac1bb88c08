-- The settings that bound a perfect hash table. The one row holds them, with memory in bytes.
SELECT
  CURRENT_SETTING('perfect_ht_threshold') AS bits,
  CURRENT_SETTING('threads') AS threads,
  PARSE_FORMATTED_BYTES(CURRENT_SETTING('memory_limit')) AS memory
