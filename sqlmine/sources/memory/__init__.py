"""Frames, lists and Arrow streams. All become Arrow, which DuckDB reads, whichever engine does the mining."""
