"""Published answers: from the papers, and from Weka's and C4.5's own output."""

from itertools import product

import pandas as pd
import pytest
from pytest import approx
from scipy.stats import chi2

import sqlmine
from sqlmine.classification.c45.pruning import pessimistic_error
from sqlmine.classification.chance import chi_squared_quantile
from sqlmine.classification.description_length import exception_bits, theory_bits
from tests.support.tables import WEATHER, rules_of, table

CAR_RULES = """
IF mileage = high THEN low
IF mileage = low THEN high
IF air conditioner = working AND engine = good THEN high
IF air conditioner = working AND engine = bad THEN low
IF air conditioner = broken THEN low
"""
CARS = pd.DataFrame(
    product(["working", "broken"], ["good", "bad"], ["high", "medium", "low"], ["yes", "no"]),
    columns=["air conditioner", "engine", "mileage", "rust"],
)
LEAVES = (
    "P=0 AND Q=0 => -; P=0 AND Q=1 => +; P=1 AND R=0 => +; P=1 AND R=1 AND Q=0 => -; P=1 AND R=1 AND Q=1 => +"
)
PQR = table(
    "P Q R y", *(" ".join([*bits, y]) for bits, y in zip(product("01", repeat=3), "--+++-++", strict=True))
)


def test_description_lengths():
    assert [theory_bits(k, 10) for k in (1, 2, 3)] == approx([2.3450, 4.1096, 5.8634], abs=1e-4)
    bits = [exception_bits(14, *counts, 5 / 14) for counts in [(0, 0, 5), (3, 0, 2), (5, 0, 0)]]
    assert bits == approx([17.9079, 11.7145, 3.9069], abs=1e-4)
    assert exception_bits(100, 60, 25, 5, 0.4) == approx(97.7165, abs=1e-4)


def test_pessimistic_errors():
    found = [pessimistic_error(*counts) for counts in [(1, 0), (6, 0), (9, 0), (16, 1), (14, 5)]]
    assert found == approx([0.75, 0.2063, 0.1428, 0.1567, 0.4854], abs=1e-4)


@pytest.mark.parametrize(("level", "degrees"), [(0.95, 1), (0.99, 1), (0.99, 2), (0.9, 7), (0.999, 500)])
def test_chi_squared(level, degrees):
    assert chi_squared_quantile(level, degrees) == approx(chi2.ppf(level, degrees))


def test_ripper_on_the_weather():
    model = sqlmine.ripper(WEATHER, target="play", pruning="none")
    assert rules_of(model) == [
        ({"humidity = 'high'", "outlook = 'sunny'"}, "no"),
        ({"outlook = 'rainy'", "windy = 'T'"}, "no"),
        (set(), "yes"),
    ]
    assert list(model.rules.covered) == list(model.rules.correct) == [3, 2, 9]


def test_one_positive_makes_no_rule():
    days = table("sky wind go", "sunny strong no", "sunny weak yes", "cloudy strong no", "cloudy weak no")
    assert rules_of(sqlmine.ripper(days, target="go")) == [(set(), "no")]
    written = sqlmine.rule_set(days, target="go", rules="IF sky = sunny AND wind = weak THEN yes ELSE no")
    assert written.evaluate(days).accuracy == 1


def test_one_r(iris):
    model = sqlmine.one_r(WEATHER, target="play")
    assert (set(model.conditions.attribute), model.rules.correct.sum()) == ({"outlook"}, 10)
    model = sqlmine.one_r(iris, target="species")
    assert [rule for rule, _ in rules_of(model)[:3]] == [
        {"pw < 0.8"},
        {"pw >= 0.8", "pw < 1.75"},
        {"pw >= 1.75"},
    ]
    assert model.rules.correct.sum() == 144


def test_the_weather_tree():
    assert sqlmine.c45_rules(WEATHER, target="play").tree().splitlines() == [
        "outlook = 'overcast': 'yes' (4, 0 wrong)",
        "outlook = 'rainy'",
        "|   windy = 'F': 'yes' (3, 0 wrong)",
        "|   windy = 'T': 'no' (2, 0 wrong)",
        "outlook = 'sunny'",
        "|   humidity = 'high': 'no' (3, 0 wrong)",
        "|   humidity = 'normal': 'yes' (2, 0 wrong)",
    ]
    assert sqlmine.c45_rules(PQR, target="y").tree().startswith("Q = ")


def test_properties_of_the_car_rules():
    model = sqlmine.rule_set(rules=CAR_RULES, target="value")
    answers = model.check({name: sorted(set(CARS[name])) for name in CARS.columns[:3]})
    assert (answers.exclusive, answers.exhaustive, answers.order_matters, answers.needs_default) == (
        False,
        True,
        True,
        False,
    )
    assert answers.conflict.rule_ids in [(1, 3), (2, 4), (2, 5)]
    scored = model.predict(CARS).df()
    assert list(scored.rule_id.value_counts().sort_index()) == [8, 8, 2, 2, 4]
    assert scored.prediction.value_counts().to_dict() == {"low": 14, "high": 10}
    assert (
        model.check({"mileage": ["medium"], "air conditioner": ["working", None]}).gap.values[
            "air conditioner"
        ]
        is None
    )


@pytest.mark.parametrize("copies", [1, 2, 3, 5, 10])
def test_simplifying_the_rules_of_a_tree(copies):
    rows = pd.concat([PQR] * copies)
    leaves = sqlmine.rule_set(rows, target="y", rules=LEAVES).check()
    assert (leaves.exclusive, leaves.exhaustive, leaves.order_matters) == (True, True, False)
    expected = [({"Q = '1'"}, "+"), ({"P = '0'", "Q = '0'"}, "-"), ({"Q = '0'", "R = '1'"}, "-")]
    expected += [({"P = '1'", "R = '0'"}, "+")] * (copies > 1)
    found = rules_of(sqlmine.rule_set(rows, target="y", rules=LEAVES, simplify="conditions"))[:-1]
    assert len(found) == len(expected) and all(rule in found for rule in expected)
