"""The distinct rows of a decision table, packed into a few integers each."""
