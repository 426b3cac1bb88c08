"""Files as people save them. DuckDB reads them, whichever engine does the mining."""
