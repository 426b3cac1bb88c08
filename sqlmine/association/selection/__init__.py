"""Of the itemsets and rules that were found, those that the user asked for."""
