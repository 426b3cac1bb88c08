"""Rough sets (Pawlak, 1982): approximations, reducts and minimal rules."""
