"""Several small integers in one, so that an engine groups and joins on a single number."""
