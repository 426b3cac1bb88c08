"""Baskets in any shape, as lists of integer codes."""
