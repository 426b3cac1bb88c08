"""What each learner finds in made-up rows whose answer is known."""

from math import log2
from random import Random

import pandas as pd
import pytest

import sqlmine
from tests.support.databases import DuckDatabase
from tests.support.tables import PLANTED_COLUMNS, planted, planted_frame, rules_of

LEARNERS = {
    "ripper": {},
    "ripper, the paper's pruning": {"pruning": "paper"},
    "cn2": {},
    "cn2, by entropy": {"quality": "entropy"},
    "cn2, unordered": {"ordered": False},
    "c45_rules": {},
}


def fit(name, rows, **options):
    return getattr(sqlmine, name.partition(",")[0])(rows, target="y", **LEARNERS.get(name, {}) | options)


@pytest.mark.parametrize("name", LEARNERS)
def test_a_planted_concept_is_recovered(name):
    model = fit(name, planted_frame(1_500))
    assert model.evaluate(planted_frame(1_000, seed=2)).accuracy > 0.99
    assert len(model.rules) < 12


def test_ripper_finds_the_very_rules_through_noise():
    (first, a), second, default = rules_of(sqlmine.ripper(planted_frame(3_000, noise=0.1), target="y"))
    colour, threshold = sorted(first)
    assert (a, colour, float(threshold.removeprefix("x >= "))) == (
        "a",
        "colour = 'red'",
        pytest.approx(0.65, abs=0.01),
    )
    assert (second, default) == (({"n <= 2"}, "b"), (set(), "c"))


def test_noise_gives_the_default_alone_on_most_seeds():
    def noise(seed):
        chance = Random(seed)
        return planted_frame(300, seed=seed).assign(y=[chance.random() < 0.3 for _ in range(300)])

    assert sum(len(sqlmine.ripper(noise(seed), target="y").rules) == 1 for seed in range(10)) > 5


@pytest.mark.parametrize("seed", range(6))
def test_rippers_first_condition_is_the_best_of_all(seed):
    chance, size = Random(seed), 4_000
    rows = pd.DataFrame(
        {
            "wide": [None if chance.random() < 0.1 else chance.randrange(10**6) / 7 for _ in range(size)],
            "skewed": [chance.choice([900, chance.randrange(3_000)]) for _ in range(size)],
            "label": [f"l{int(chance.random() ** 2 * 700):03}" for _ in range(size)],
        }
    )
    leaning = [rows.wide > 9e4, rows.skewed > 2_200, rows.label.isin(["l001", "l002"])][seed % 3]
    rows["y"] = [chance.random() < (0.6 if leans else 0.05) for leans in leaning]

    def gain(covered):
        return covered.sum() * log2(
            (covered.sum() + 1) / (len(covered) + 1) * (size + 1) / (rows.y.sum() + 1)
        )

    positives, y = rows[rows.y], rows.y.to_numpy()
    conditions = {("label", "=", value): (rows.label == value).to_numpy() for value in set(positives.label)}
    for name in ("wide", "skewed"):
        for value in set(positives[name].dropna()):
            conditions[name, ">=", value] = rows[name].to_numpy() >= value
            conditions[name, "<=", value] = rows[name].to_numpy() <= value
    limits = {"pruning": "none", "max_rules": 1, "max_conditions": 1, "label_sets": False}
    rule = sqlmine.ripper(rows, target="y", columns=list(rows)[:3], **limits).rule_list.rules[0]
    ((attribute, operator, value),) = [
        (each.attribute, each.operator, each.value) for each in rule.conditions
    ]
    assert gain(y[conditions[attribute, operator, value]]) == pytest.approx(
        max(gain(y[each]) for each in conditions.values())
    )


@pytest.mark.parametrize("name", ["ripper", "cn2"])
def test_limits_hold_to_the_end(name):
    rules = fit(name, planted_frame(800, noise=0.3), max_rules=2, max_conditions=1).rules
    assert 1 < len(rules) <= 3 and rules["size"].max() == 1


def test_weights_bring_out_a_rare_class():
    rows = pd.DataFrame(
        [("x", "rare")] * 20 + [("x", "common")] * 60 + [("z", "common")] * 900, columns=["a", "y"]
    )
    assert rules_of(sqlmine.ripper(rows, target="y")) == [(set(), "common")]
    found = [({"a = 'x'"}, "rare"), (set(), "common")]
    for options in ({"class_weights": "balanced"}, {"class_weights": {"rare": 10}}):
        assert rules_of(sqlmine.ripper(rows, target="y", **options)) == found
    weighted = sqlmine.ripper(rows.assign(w=(rows.y == "rare") * 9.5 + 1), target="y", weight="w")
    assert rules_of(weighted) == found
    assert list(weighted.rules.covered) == [80, 900]


@pytest.mark.parametrize("name", ["cn2", "one_r", "c45_rules"])
def test_a_weight_is_that_many_rows(name):
    rows = planted_frame(600, noise=0.1).assign(x=lambda frame: frame.x.round(1))
    merged = rows.value_counts().reset_index()
    assert rules_of(fit(name, merged, weight="count")) == rules_of(fit(name, rows))


def test_unordered_cn2_ends_on_noise():
    model = sqlmine.cn2(
        planted_frame(200, noise=0.6), target="y", ordered=False, significance=0, max_conditions=2
    )
    assert all(model.rules.correct[:-1] >= 2)


@pytest.mark.parametrize("name", ["ripper", "cn2", "one_r", "c45_rules"])
def test_identifiers_and_free_text_are_left_out(name):
    rows = (
        planted_frame(300)
        .sort_values("y")
        .assign(customer_id=range(300), remark=[f"said {n}" for n in range(300)])
    )
    model = fit(name, rows)
    assert not {"customer_id", "remark"} & set(model.conditions.attribute)
    assert [note.split("'")[1] for note in model.run.notes] == ["customer_id", "remark"]
    assert set(fit(name, rows, columns="customer_id").conditions.attribute) == {"customer_id"}


def test_rows_without_a_target_and_a_single_class():
    model = sqlmine.ripper(pd.DataFrame({"a": [1, 2, 2], "y": ["x", "x", None]}), target="y")
    assert (rules_of(model), model.run.rows_skipped) == ([(set(), "x")], {"no target": 1})
    assert "nothing to learn" in model.run.notes[0]


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (slice(0), {"target": "y"}, "no rows"),
        (slice(None), {"target": "x"}, "continuous.*discretize"),
        (slice(None), {"target": "color"}, "Did you mean 'colour'"),
        (slice(None), {"target": "y", "weight": "colour"}, "must hold numbers"),
        (slice(None), {"target": "y", "class_weights": {"d": 2}}, "the classes are 'a', 'b', 'c'"),
        (slice(None), {"target": "y", "folds": 1}, "at least 2"),
    ],
)
def test_mistakes_are_named(rows, options, message):
    with pytest.raises(sqlmine.SqlmineError, match=message):
        sqlmine.ripper(planted_frame(100)[rows], **options)


def test_the_same_model_on_every_engine_and_in_any_order(every_db):
    rows = [
        (x, n, colour, flag, y, 0.1 * (1 + index % 7))
        for index, (x, n, colour, flag, y) in enumerate(planted(150, noise=0.1, missing=0.05))
    ]
    columns = PLANTED_COLUMNS | {"w": "DOUBLE"}
    source = every_db.create("t", columns, rows[::-1])
    reference = DuckDatabase()
    reference.create("t", columns, rows)
    short = {
        "ripper": {"optimizations": 1, "max_rules": 1, "max_conditions": 2},
        "cn2": {"max_rules": 2, "max_conditions": 2, "ordered": False},
        "one_r": {"columns": ["x", "colour"]},
        "c45_rules": {"max_depth": 2},
    }
    for name, limits in short.items():
        options = {"weight": "w", "into": "m", **(limits if every_db.dialect == "spark" else {})}
        model, expected = (fit(name, source, con=each.con, **options) for each in (every_db, reference))
        assert model.rule_list.rules == expected.rule_list.rules
        assert len(model.rule_list.rules) > 1
