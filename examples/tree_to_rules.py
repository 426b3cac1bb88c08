"""The five leaves of a textbook tree as rules, and the shorter rules that C4.5rules makes of them."""

from itertools import product

import pandas as pd

import sqlmine

rows = pd.DataFrame(list(product([0, 1], repeat=3)) * 5, columns=["P", "Q", "R"]).assign(
    y=list("--+++-++") * 5
)
leaves = """
    P = 0 AND Q = 0 => -
    P = 0 AND Q = 1 => +
    P = 1 AND R = 0 => +
    P = 1 AND R = 1 AND Q = 0 => -
    P = 1 AND R = 1 AND Q = 1 => +
"""
for simplify in ("none", "conditions", "rules"):
    print(sqlmine.rule_set(rows, target="y", rules=leaves, simplify=simplify), end="\n\n")

print("The tree that C4.5 itself grows from these rows:")
print(sqlmine.c45_rules(rows, target="y").tree())
