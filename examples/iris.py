"""Four rule learners on R. A. Fisher's irises, as scikit-learn ships them."""

from sklearn.datasets import load_iris

import sqlmine

iris = load_iris(as_frame=True)
flowers = iris.data.set_axis(["sepal_length", "sepal_width", "petal_length", "petal_width"], axis=1)
flowers["species"] = iris.target_names[iris.target]

for learner in (sqlmine.one_r, sqlmine.ripper, sqlmine.cn2, sqlmine.c45_rules):
    print(learner(flowers, target="species"), end="\n\n")
print(sqlmine.cross_validate(flowers, target="species", learner="ripper", folds=5))
