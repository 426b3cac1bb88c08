"""Decision tables, as the ranks of their values."""
