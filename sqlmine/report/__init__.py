"""Results for people to read: in a terminal, a notebook or a file."""
