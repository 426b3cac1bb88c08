"""Whatever the user has, as coded baskets or a coded decision table."""
