"""Apriori by hand, as the textbooks do it: every candidate with its count and its fate, and then the rules."""

import pandas as pd

import sqlmine

baskets = pd.DataFrame(
    {"items": [list(basket) for basket in ("ABE", "ABD", "BC", "BD", "AC", "BC", "AC", "ABCE", "ABC")]}
)
result = sqlmine.association_rules(baskets, item="items", min_count=2, min_confidence=0.5, trace=True)

print(result.trace.to_string(index=False), result.levels.to_string(index=False), sep="\n\n")
print("\nThe strong rules of the longest itemsets")
print(result.rules.query("size == 3")[["rule", "count", "confidence"]].to_string(index=False))
