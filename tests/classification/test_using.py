"""Predicting, evaluating, cross-validating and binning, from Python and the command line."""

import json

import pandas as pd
import pytest
from sklearn import metrics

import sqlmine
from tests.support.command import command
from tests.support.tables import PLANTED_COLUMNS, planted, planted_frame


@pytest.fixture(scope="module")
def model():
    return sqlmine.ripper(planted_frame(600), target="y")


def test_scores_are_scikit_learns(model):
    rows = planted_frame(500, seed=2, noise=0.3)
    found, predicted = model.evaluate(rows), model.predict(rows).df()
    pairs = predicted.y, predicted.prediction
    assert found.confusion.to_numpy().tolist() == metrics.confusion_matrix(*pairs).tolist()
    scores = found.classes[["precision", "recall", "f1", "actual"]].to_numpy().T
    assert scores.tolist() == [
        pytest.approx(each) for each in metrics.precision_recall_fscore_support(*pairs)
    ]
    assert (found.accuracy, found.baseline) == (metrics.accuracy_score(*pairs), (rows.y == "c").mean())


def test_unseen_labels_and_missing_values_get_the_default(model):
    rows = pd.DataFrame({"id": [7, 8], "X": [0.9, None], "n": [5, None], "colour": ["mauve", "red"]})
    scored = model.predict(rows).df()
    assert list(scored) == ["id", "X", "n", "colour", "prediction", "probability", "rule_id"]
    assert (list(scored.prediction), list(scored.rule_id)) == (["c", "c"], [len(model.rules)] * 2)


def test_a_column_with_no_values_at_all(model, tmp_path):
    (tmp_path / "new.csv").write_text("x,n,colour\n,1,red\n?,7,\n")
    frame = pd.DataFrame({"x": [None, None], "n": [1, 7], "colour": ["red", None]})
    for source in (tmp_path / "new.csv", frame):
        assert list(model.predict(source).df().prediction) == ["b", "c"]


@pytest.mark.parametrize(
    ("change", "message"),
    [({"n": "many"}, "holds text values here"), ({"prediction": 1}, "column 'prediction' of its own")],
)
def test_rows_that_do_not_fit_the_model(model, change, message):
    with pytest.raises(sqlmine.SqlmineError, match=message):
        model.predict(planted_frame(5).assign(**change))


def test_predict_replaces_only_its_own_table(db):
    db.create("t", PLANTED_COLUMNS, planted(100))
    model = sqlmine.one_r("t", con=db.con, target="y", into="m")
    model.predict("t", into="scored")
    model.predict("SELECT * FROM t LIMIT 3", into="scored")
    assert db.count("scored") == 3
    for name, source in [
        ("t", "t"),
        ("T", "t"),
        ("m_rules", "t"),
        ("scored", "SELECT x, n, colour FROM scored"),
    ]:
        with pytest.raises(sqlmine.SqlmineError, match="Choose another"):
            model.predict(source, into=name)


def test_cross_validation_is_seeded_and_tests_each_row_once(db):
    rows = planted(200, noise=0.2)
    db.create("t", PLANTED_COLUMNS, rows)
    options = {"target": "y", "folds": 3, "learner": "one_r", "options": {"min_bucket": 1}, "columns": "x"}
    found = sqlmine.cross_validate("t", con=db.con, into="cv", **options)
    assert list(found.classes.actual) == [sum(row[-1] == y for row in rows) for y in "abc"]
    assert (
        found.accuracy
        < 0.7
        < sqlmine.one_r("t", con=db.con, target="y", columns="x", min_bucket=1, into="m")
        .evaluate("t", into="e")
        .accuracy
    )
    backwards = planted_frame(200, noise=0.2)[::-1]
    assert found.confusion.equals(sqlmine.cross_validate(backwards, **options).confusion)
    assert not found.confusion.equals(sqlmine.cross_validate(backwards, **options, seed=2).confusion)


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("IF n < 2 OR x > 1 THEN a", "Line 1.*one rule for each alternative"),
        ("IF n < two THEN a", "holds integer values"),
        ("IF m < 2 THEN a", "no column 'm'"),
        ("ELSE a\nIF n < 2 THEN b", "Line 2.*nothing after the ELSE"),
    ],
)
def test_mistakes_in_written_rules(rules, message):
    with pytest.raises(sqlmine.SqlmineError, match=message):
        sqlmine.rule_set(planted_frame(20), target="y", rules=rules)


def test_rules_from_a_table(duck):
    duck.create("t", PLANTED_COLUMNS, planted(200))
    model = sqlmine.ripper("t", con=duck.con, target="y", into="m")
    assert sqlmine.rule_set("t", con=duck.con, target="y", rules="m_rules", into="n").text() == model.text()


def test_grades_cover_every_number(every_db):
    scores = [-5, 59.99, 60, 70, 89.5, 90, 1e9, None]
    every_db.create(
        "marks", {"id": "INT", "score": "DOUBLE"}, [(n, s and float(s)) for n, s in enumerate(scores)]
    )
    sqlmine.discretize(
        "marks", con=every_db.con, into="g", columns="score", bins=[60, 70, 80, 90], labels="EDCBA"
    )
    bins = sqlmine.load("g", con=every_db.con)
    bins.apply("marks", into="graded")
    assert [grade for (grade,) in every_db.sql("SELECT score FROM graded ORDER BY id")] == [*"EEDCBAA", None]
    assert list(bins.bins["count"]) == [2, 1, 1, 1, 2]


@pytest.mark.parametrize(("method", "peer"), [("width", pd.cut), ("frequency", pd.qcut)])
def test_bins_are_those_of_pandas(method, peer):
    rows = planted_frame(400)[["x"]].drop_duplicates()[:360]
    bins = sqlmine.discretize(rows, method=method, labels=list("pqrs"))
    assert list(bins.apply(rows).df().x) == list(peer(rows.x, 4, labels=list("pqrs")))


def test_binned_rows_feed_any_miner(tmp_path):
    rows = planted_frame(300)
    rows.to_csv(path := tmp_path / "t.csv", index=False)
    assert list(sqlmine.discretize(path, columns="n").apply(path).df().x) == list(rows.x)
    binned = sqlmine.discretize(rows, target="y", columns=["x", "n"]).apply(rows)
    assert "{n=(-inf, 2.5]} => {y=b}" in set(sqlmine.association_rules(binned, shape="wide").rules.rule)


def test_the_commands(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SQLMINE_DB", "a.duckdb")
    planted_frame(300).to_csv("t.csv", index=False)
    assert "ELSE IF n <= 2 THEN y = 'b'" in command("ripper t.csv --target y --balanced --into m").stdout
    assert json.loads(command("predict t.csv --model m --format json").stdout)[0]["probability"] == 1
    assert "Accuracy 100.0%" in command("evaluate t.csv --model m").stderr
    assert command("to-sql m --dialect spark").stdout.startswith("CASE\n  WHEN")
    assert "Is a default needed? Yes" in command("check m").stdout
    assert "has a vote" not in command("cn2 t.csv --target y --max-rules 2").stdout
    assert "has a vote" in command("cn2 t.csv --target y --no-ordered --max-rules 2").stdout
    assert "rule_id,rule" in command("one-r t.csv --target y --format csv --class-weights a=2").stdout
    command("c45-rules t.csv --target y --into c")
    assert command("tree c").stdout.startswith("n <= 2")
    assert "IF n < 3 THEN y = 'b'" in command("rule-set t.csv --target y --rules 'n < 3 => b'").stdout
    assert "on 300 rows" in command("cross-validate t.csv --target y --folds 2 --options max-rules=1").stderr
    command("discretize t.csv --columns n --bins 3,6 --labels low,middle,high --into b")
    assert "middle" in command("apply t.csv --bins b").stdout
    assert "result of `discretize`" in command("predict t.csv --model b", fails=True).stderr
