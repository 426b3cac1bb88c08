"""C4.5 and C4.5rules (Quinlan, 1993, release 8)."""
