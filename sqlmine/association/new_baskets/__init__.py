"""Stored rules on other baskets: recommend from them, or count them again."""
