"""The confident rules among some frequent itemsets."""
