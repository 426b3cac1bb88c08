-- The settings that bound a perfect hash table. No limit on memory is shown in PiB, which DuckDB cannot read back.
-- The one row holds them, with memory in bytes. There is none if the settings are locked.
SELECT
  CURRENT_SETTING('perfect_ht_threshold') AS bits,
  CURRENT_SETTING('threads') AS threads,
  PARSE_FORMATTED_BYTES(REPLACE(CURRENT_SETTING('memory_limit'), 'PiB', 'TiB')) AS memory
WHERE NOT CURRENT_SETTING('lock_configuration')
