import pickle

import pytest
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

import sqlmine
from sqlmine.sklearn import (
    C45RulesClassifier,
    CN2Classifier,
    OneRClassifier,
    ReductSelector,
    RipperClassifier,
    RoughRulesClassifier,
)
from tests.support.tables import PATIENTS, planted_frame

WEIGHTS = "check_sample_weight_equivalence_on_dense_data"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("estimator", "exceptions"),
    [
        (
            RipperClassifier(optimizations=0),
            {WEIGHTS: "Copies of a row can fall on both sides of a split; one heavy row cannot."},
        ),
        (CN2Classifier(beam_width=1, max_conditions=2, max_rules=6), {}),
        (OneRClassifier(), {}),
        (C45RulesClassifier(max_depth=3), {}),
        (RoughRulesClassifier(method="all", max_conditions=1), {}),
        (ReductSelector(), {}),
    ],
    ids=lambda each: type(each).__name__,
)
def test_scikit_learns_own_checks(estimator, exceptions):
    checks = check_estimator(estimator, expected_failed_checks=exceptions, on_fail=None, on_skip=None)
    assert {each["check_name"]: each["exception"] for each in checks if each["status"] == "failed"} == {}
    assert {each["check_name"] for each in checks if each["status"] == "xfail"} == exceptions.keys()


@pytest.mark.parametrize(
    ("estimator", "function"),
    [(RipperClassifier(), sqlmine.ripper), (CN2Classifier(ordered=False, max_rules=6), sqlmine.cn2)],
)
def test_an_estimator_is_its_function_and_pickles(estimator, function):
    rows = planted_frame(300, noise=0.2, missing=0.1)
    new = planted_frame(100, seed=2, missing=0.1).drop(columns="y")
    model = function(rows, target="y", **estimator.get_params())
    restored = pickle.loads(pickle.dumps(estimator.fit(rows.drop(columns="y"), rows.y)))
    assert (str(restored.rules_), restored.to_sql()) == (model.text(), model.to_sql())
    assert list(restored.predict(new)) == list(model.predict(new).df().prediction)


def test_searches_and_pipelines():
    rows = planted_frame(200)
    X, y = rows.drop(columns="y"), rows.y
    search = GridSearchCV(RipperClassifier(optimizations=0), {"max_rules": [1, 3]}, cv=2).fit(X, y)
    assert search.best_params_ == {"max_rules": 3}
    pipeline = make_pipeline(ReductSelector(), RoughRulesClassifier()).set_output(transform="pandas")
    assert min(cross_val_score(pipeline, X.assign(x=X.x > 0.65, n=X.n // 3), y, cv=2)) > 0.9
    selector = ReductSelector(method="lazy").fit(PATIENTS.drop(columns="stay"), PATIENTS.stay)
    assert list(selector.get_feature_names_out()) == ["sex", "symptom"]
