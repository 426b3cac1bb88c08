"""Conditions that name several labels: how they are learnt, written, read and stored. The rows are made up."""

from decimal import Decimal
from itertools import combinations
from math import log2
from random import Random

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sqlmine
from tests.classification.model.test_agreement import VALUES, scored_both_ways
from tests.support.tables import rules_of

COLUMNS = {"zip": "INT", "age": "INT", "y": "TEXT"}
RISKY = set(range(10_000, 10_400, 5))


def loans(rows, seed=1, noise=0.03):
    chance = Random(seed)
    cells = ((chance.randrange(10_000, 10_400), chance.randrange(18, 80)) for _ in range(rows))
    return [
        (code, age, "bad" if (code in RISKY) != (chance.random() < noise) else "good") for code, age in cells
    ]


def frame(rows):
    return pd.DataFrame(rows, columns=list(COLUMNS))


@pytest.mark.parametrize("name", ["ripper", "cn2"])
def test_eighty_risky_postcodes_make_one_rule(name):
    model = getattr(sqlmine, name)(frame(loans(30_000)), target="y", categorical="zip")
    assert len(model.rules) <= (2 if name == "ripper" else 3)
    assert model.evaluate(frame(loans(2_000, seed=2, noise=0))).accuracy == 1


def test_c45_pools_the_small_branches_of_a_large_table(db):
    def rows(size, seed):
        chance = Random(seed)
        cells = (
            (chance.choice([None, *chance.choices(range(1_000), k=99)]), chance.randrange(18, 80))
            for _ in range(size)
        )
        return [
            (code, age, "bad" if code in range(0, 1_000, 10) and age > 30 else "good") for code, age in cells
        ]

    source, options = db.create("t", COLUMNS, rows(30_000, 1)), {"target": "y", "categorical": "zip"}
    model = sqlmine.c45_rules(source, con=db.con, into="m", **options)
    assert len(model.rules) < 10 and model.evaluate(frame(rows(3_000, 2)), into="e").accuracy > 0.995
    assert model.text() == sqlmine.c45_rules(frame(rows(30_000, 1)), **options).text()


@pytest.mark.parametrize("name", ["ripper", "cn2"])
def test_the_classic_learner_names_one_label_at_a_time(name):
    options = {"target": "y", "categorical": "zip", "max_rules": 3}
    model = getattr(sqlmine, name)(frame(loans(4_000)), label_sets=False, **options)
    assert len(model.rules) == 4 and "IN" not in set(model.conditions.operator)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("options", [{}, {"class_weights": "balanced"}])
@pytest.mark.parametrize("name", ["ripper", "cn2"])
def test_noise_in_many_labels_gives_no_rule(name, options, seed):
    chance = Random(seed)
    rows = frame(loans(30_000, seed)).assign(y=lambda rows: [chance.random() < 0.2 for _ in rows.y])
    model = getattr(sqlmine, name)(rows, target="y", categorical="zip", **options)
    assert rules_of(model)[:-1] == []


@pytest.mark.parametrize("seed", range(5))
def test_rippers_first_set_is_the_best_of_all(seed):
    chance = Random(seed)
    rates = {label: chance.choice([0.05, 0.1, 0.6, 0.7]) for label in "abcdef"} | {
        "g": 0.65,
        "h": 0.7,
        "i": 0.05,
    }
    rows = pd.DataFrame(
        [(a, chance.random() < rates[a]) for a in chance.choices([*rates, *"iiiii"], k=20_000)],
        columns=["a", "y"],
    )
    counts = rows.groupby("a").y.agg(["sum", "count"])

    def gain(labels):
        hits, size = counts.loc[list(labels)].sum()
        return hits * log2(hits / size / rows.y.mean())

    best = max((labels for size in range(1, 9) for labels in combinations(rates, size)), key=gain)
    model = sqlmine.ripper(rows, target="y", pruning="none", max_rules=1, max_conditions=1)
    assert model.rule_list.rules[0].conditions[0].values == sorted(best)


def test_a_set_is_stored_scored_exported_and_read_back(every_db):
    source = every_db.create("t", COLUMNS, rows := loans(6_000, noise=0))
    limits = {"target": "y", "categorical": "zip", "optimizations": 0}
    sqlmine.ripper(source, con=every_db.con, into="m", **limits)
    model = sqlmine.load("m", con=every_db.con)
    assert model.text() == sqlmine.ripper(frame(rows), **limits).text()
    stored = every_db.sql("SELECT rule_id, position, attribute, operator, value FROM m_conditions")
    assert sorted(stored) == [(1, 1, "zip", "IN", str(code)) for code in sorted(RISKY)]
    assert all(y == prediction for y, prediction, *_ in scored_both_ways(every_db, model, source))
    first, *others = model.text().splitlines()
    assert first.startswith("IF zip IN set_1 THEN y = 'bad'") and "set_1 = (  -- 80 labels" in others
    assert max(map(len, others)) <= 100
    assert (
        sqlmine.rule_set(frame(rows), target="y", categorical="zip", rules=repr(model)).text() == model.text()
    )


AWKWARD = [*VALUES["TEXT"], "a, b", "(c)", "set_1 = (x)", "two\nlines", "NULL", "IN", "x" * 120]


@settings(max_examples=25)
@given(st.lists(st.sets(st.sampled_from(AWKWARD), min_size=1), min_size=1, max_size=3))
def test_written_sets_agree_with_enumeration(duck, sets):
    duck.create("t", {"a": "TEXT", "y": "TEXT"}, [(label, "p") for label in [*AWKWARD, None]])
    quoted = [", ".join("'{}'".format(label.replace("'", "''")) for label in labels) for labels in sets]
    rules = [f"IF a IN ({labels}) THEN p" for labels in quoted]
    model = sqlmine.rule_set("t", con=duck.con, into="m", target="y", rules=[*rules, "ELSE q"])
    scored_both_ways(duck, model, "t")
    for label, rule_id in duck.sql("SELECT a, rule_id FROM scored"):
        assert rule_id == next((n for n, labels in enumerate(sets, 1) if label in labels), len(sets) + 1)
    answers = model.check({"a": AWKWARD})
    assert answers.exclusive == all(first.isdisjoint(second) for first, second in combinations(sets, 2))
    assert answers.exhaustive == (set().union(*sets) == set(AWKWARD))
    assert sqlmine.rule_set("t", con=duck.con, into="n", target="y", rules=repr(model)).text() == model.text()


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("a in(x,y z, 'x')", {"a IN ('x', 'y z')"}),
        ("a IN (\n 10, -- it's ten\n 9\n)", {"a IN (9, 10)"}),
        ("a IN (7, 07)", {"a = 7"}),
        ("a NOT IN (x, y)", {"a <> 'x'", "a <> 'y'"}),
        ("a IN (1, 2, 3) AND a IN (2, 3) AND a < 9", {"a IN (2, 3)"}),
        ("a = x,y AND size(cm) = in(side", {"a = 'x,y'", "\"size(cm)\" = 'in(side'"}),
    ],
)
def test_ways_to_write_a_set(written, meant):
    assert rules_of(sqlmine.rule_set(target="y", rules=f"IF {written} THEN p"))[0] == (meant, "p")


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("IF a IN () THEN p", "a set needs labels"),
        ("IF a IN (x,, y) THEN p", "a set needs labels"),
        ("IF a IN ('x' 'y') THEN p", "a comma between each two"),
        ("IF a IN (x, NULL) THEN p", "cannot hold NULL"),
        ("IF a IN (x, y THEN p", "labels between brackets"),
        ("IF a IN set_2 THEN p\nset_1 = (x, y)", "a set that is listed under"),
        ("IF a IN set_1 THEN p\nset_1 = (x, y)\nset_1 = (z)", "Line 3.*a second time"),
    ],
)
def test_mistakes_in_sets(rules, message):
    with pytest.raises(sqlmine.SqlmineError, match=message):
        sqlmine.rule_set(target="y", rules=rules)


@pytest.mark.parametrize("name", ["ripper", "cn2", "one_r", "c45_rules"])
def test_categorical_numbers_have_no_order(name, tmp_path):
    rows = pd.DataFrame({"code": [n % 6 for n in range(300)], "y": ["pq"[n % 6 < 2] for n in range(300)]})
    rows.to_csv(path := tmp_path / "rows.csv", index=False)
    learn = getattr(sqlmine, name)
    model = learn(rows, target="y", categorical="CODE")
    assert set(model.conditions.operator) <= {"=", "<>", "IN"} and model.evaluate(rows).accuracy == 1
    assert learn(path, target="y", categorical="code").text() == model.text()
    with pytest.raises(sqlmine.SqlmineError, match="Did you mean 'code'"):
        learn(rows, target="y", categorical="cod")


@pytest.mark.parametrize(("kind", "number"), [("INT", int), ("DOUBLE", float), ("DECIMAL(8, 2)", Decimal)])
def test_categorical_codes_are_labels_in_new_data_too(every_db, kind, number):
    cells = [(number(code), "pq"[code < 2]) for code in range(6) for _ in range(10)]
    source = every_db.create("t", {"code": kind, "y": "TEXT"}, cells)
    sqlmine.one_r(source, con=every_db.con, into="m", target="y", categorical="code")
    model = sqlmine.load("m", con=every_db.con)
    assert rules_of(model)[0] == ({"code = '0'"}, "q") and model.check().exhaustive
    assert all(y == prediction for y, prediction, *_ in scored_both_ways(every_db, model, source))
    (note,) = model.evaluate("SELECT code + 500 AS code, y FROM t", into="e").run.notes
    assert "a label that the model does not know" in note
