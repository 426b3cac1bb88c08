"""What a model learns from, and what it says of itself, under the default settings."""

from random import Random

import numpy as np
import pandas as pd
import pytest

import sqlmine
from tests.support.public_data import public
from tests.support.tables import planted_frame, rules_of


@pytest.mark.parametrize("options", [{}, {"weight": "w"}])
@pytest.mark.parametrize(("name", "own"), [("ripper", {}), ("cn2", {"ordered": False, "max_conditions": 1})])
def test_class_weights_choose_the_class_but_not_the_probability(db, name, own, options):
    cells = [("p", "rare", 12), ("p", "usual", 88), ("q", "rare", 1), ("q", "usual", 499)]
    rows = pd.DataFrame(cells, columns=["a", "y", "w"])
    rows = rows if options else rows.loc[rows.index.repeat(rows.w), ["a", "y"]]
    pruning = {"pruning": "none"} if name == "ripper" else {}
    model = getattr(sqlmine, name)(
        rows, con=db.con, into="m", target="y", class_weights="balanced", **own, **pruning, **options
    )
    scored = model.predict(pd.DataFrame({"a": ["p"]}), into="p").rows()[1]
    assert [row[1:3] for row in scored] == [("rare", 0.12)]
    assert db.sql(f"SELECT {model.to_sql(output='probability')} FROM p") == [(0.12,)]


def test_one_r_uses_a_noisy_number_in_many_rows(db):
    chance = np.random.default_rng(1)
    x = chance.random(200_000)
    rows = pd.DataFrame(
        {"x": x, "a": x.round(5) * 1e5 % 2 == 0, "y": (x > 0.3) ^ (chance.random(len(x)) < 0.2)}
    )
    low, high, _ = sqlmine.one_r(rows, con=db.con, into="m", target="y").rule_list.rules
    assert (low.label, high.label, low.conditions[0].value) == (0, 1, pytest.approx(0.3, abs=0.002))


def test_the_order_of_the_columns_does_not_matter():
    rows = planted_frame(400, noise=0.3).assign(twin=lambda rows: rows.n)
    backwards = rows[rows.columns[::-1]]
    assert rules_of(sqlmine.ripper(rows, target="y")) == rules_of(sqlmine.ripper(backwards, target="y"))
    one, other = (sqlmine.cross_validate(each, target="y", folds=2).confusion for each in (rows, backwards))
    assert one.equals(other)


@pytest.mark.parametrize("name", ["approximations", "reducts", "rough_rules"])
def test_columns_that_together_identify_the_rows(name):
    chance = Random(1)
    rows = pd.DataFrame([[chance.randrange(3) for _ in range(9)] for _ in range(40)], columns=[*"abcdefghy"])
    (note,) = getattr(sqlmine, name)(rows, target="y").run.notes
    assert "the columns identify the rows" in note and "`columns`" in note
    assert getattr(sqlmine, name)(rows, target="y", columns=["a", "b"]).run.notes == []


def test_the_students_are_all_different():
    (note,) = sqlmine.approximations(public("as-saved/student-mat.csv"), target="G3").run.notes
    assert "395 make 395 blocks" in note


@pytest.mark.parametrize(
    ("function", "options", "message"),
    [
        (sqlmine.cross_validate, {"learner": "rough_rules", "weight": "n"}, "takes no `weight`"),
        (sqlmine.cross_validate, {"options": {"into": "x"}}, "no option 'into'"),
        (sqlmine.cross_validate, {"options": {"columns": "n"}}, "no option 'columns'"),
        (sqlmine.ripper, {"class_weights": dict.fromkeys("abc", 0)}, "weighs nothing"),
        (sqlmine.ripper, {"target": "n", "weight": "n"}, "both the `target` and the `weight`"),
    ],
)
def test_weights_that_cannot_work(function, options, message):
    with pytest.raises(sqlmine.SqlmineError, match=message):
        function(planted_frame(60), **{"target": "y"} | options)


@pytest.mark.parametrize("name", ["ripper", "cn2", "one_r", "c45_rules"])
@pytest.mark.parametrize("weightless", ["a", "ab", "c"])
def test_a_class_that_weighs_nothing_is_never_predicted(name, weightless):
    rows = planted_frame(100)
    model = getattr(sqlmine, name)(rows, target="y", class_weights=dict.fromkeys(weightless, 0))
    assert not set(weightless) & set(model.predict(rows).df().prediction)


@pytest.mark.parametrize("name", ["ripper", "cn2", "one_r", "c45_rules"])
@pytest.mark.parametrize("copies", [20, 2000])
@pytest.mark.parametrize("options", [{"class_weights": {"a": 0}}, {"weight": "w"}])
def test_labels_whose_rows_all_weigh_nothing_leave_the_rest_to_be_learnt(name, copies, options):
    rows = pd.DataFrame({"shop": list("ABCDEFGHIJKL") * copies, "y": list("aaabbbbccccc") * copies})
    rows["w"] = np.where(rows.y == "a", 1e-9, 1)
    model = getattr(sqlmine, name)(rows, target="y", exclude="w", **options)
    assert model.evaluate(rows[rows.y != "a"]).accuracy == 1


def test_cn2_cuts_at_the_last_value_below_and_names_a_label_before_excluding_another():
    numbers = pd.DataFrame({"x": [1] * 10 + [9] * 30, "y": ["low"] * 10 + ["high"] * 30})
    assert sqlmine.cn2(numbers, target="y").predict(pd.DataFrame({"x": [5]})).df().prediction[0] == "high"
    assert "<>" not in str(sqlmine.cn2(numbers.astype(str), target="y", categorical="x"))


def test_a_weight_or_an_amount_may_be_excluded_too():
    rows = planted_frame(100).assign(w=2)
    assert rules_of(sqlmine.one_r(rows, target="y", weight="w", exclude="w")) == rules_of(
        sqlmine.one_r(rows, target="y", weight="w")
    )
    found = sqlmine.frequent_itemsets(rows[["y", "w"]], shape="wide", sums="w", exclude="w").itemsets
    assert found.w_of_baskets.sum() == 200
