"""The search for frequent itemsets."""
