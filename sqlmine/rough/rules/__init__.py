"""Minimal rules for each class's approximation."""
