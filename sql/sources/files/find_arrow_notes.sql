-- One row is the schema that Arrow left in the Parquet file $path, if Arrow wrote it.
SELECT 1 FROM PARQUET_KV_METADATA($path) WHERE CAST(key AS TEXT) = 'ARROW:schema'
