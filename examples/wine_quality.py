"""What makes a good red wine? Usage: wine_quality.py winequality-red.csv

The file is in "Wine Quality" at the UCI Machine Learning Repository, by P. Cortez, A. Cerdeira, F. Almeida,
T. Matos and J. Reis (2009).
"""

import sys
from pathlib import Path

import sqlmine

if len(sys.argv) != 2:
    sys.exit(__doc__)
wines = Path(sys.argv[1])
graded = sqlmine.discretize(wines, columns="quality", bins=[7], labels=["ordinary", "good"]).apply(wines)
print(sqlmine.ripper(graded, target="quality", class_weights="balanced"), end="\n\n")
print(sqlmine.cross_validate(graded, target="quality", folds=3), end="\n\n")

binned = sqlmine.discretize(graded, target="quality").apply(graded)
print(
    sqlmine.association_rules(binned, shape="wide", rhs_allow="quality=good", max_length=3, top=5, prune=True)
)
