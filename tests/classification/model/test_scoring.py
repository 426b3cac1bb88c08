"""Predicting and evaluating, from Python and the command line."""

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
        pytest.approx(each) for each in metrics.precision_recall_fscore_support(*pairs, average=None)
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
