"""The shared way of counting, and what it makes possible on large tables. The rows are made up."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sqlmine
from sqlmine.classification.counting.questions import Question
from sqlmine.classification.counting.searches import run, side_by_side
from sqlmine.engines.queries import sql
from sqlmine.engines.workspace import open_workspace
from tests.support.faults import watching

cells = st.tuples(st.integers(0, 9), st.integers(0, 2**41), st.integers(0, 2), st.integers(1, 2**50))


@settings(max_examples=15)
@given(
    st.lists(cells, min_size=1, max_size=30), st.lists(st.lists(st.integers(0, 10), max_size=3), max_size=4)
)
def test_searches_side_by_side_get_their_own_answers(db, rows, plans):
    db.create("t", {"a": "BIGINT", "b": "BIGINT", "label": "INT", "weight": "BIGINT"}, rows)

    def search(table, limits):
        found = []
        for limit in limits:
            question = Question(table, sql("a < $limit", limit=limit), sql("[a, b]"), sql("label"), 3, -2)
            ((keys, weights),) = yield [question]
            found.append({(keys[n], label): weights[label, n] for label, n in np.argwhere(weights)})
        return found

    def expected(limit):
        counts = Counter()
        for a, b, label, weight in rows:
            for key in (a, b) if a < limit else ():
                counts[key - key % 2, label] += weight
        return counts

    steps = []
    with open_workspace(db.con) as workspace, watching(lambda record: steps.append(record.step)):
        found = run(workspace, side_by_side(search(workspace.find("t"), limits) for limits in plans))
    assert found == [list(map(expected, limits)) for limits in plans]
    assert steps.count("count_cells") == max(map(len, plans), default=0)


def noisy(rows, noise, seed=1):
    chance = np.random.default_rng(seed)
    made = pd.DataFrame(
        {name: chance.random(rows) for name in "xyz"}
        | {name: chance.choice([*"pqrst"], rows) for name in "abc"}
    )
    return made.assign(bad=((made.x > 0.4) & made.a.isin(["p", "s"])) ^ (chance.random(rows) < noise))


@pytest.mark.parametrize("name", ["ripper", "cn2", "c45_rules"])
def test_a_large_noisy_table_gives_a_short_list(name):
    model = getattr(sqlmine, name)(noisy(40_000, 0.15), target="bad")
    assert len(model.rules) <= 8
    assert model.evaluate(noisy(5_000, 0, seed=2)).accuracy > 0.995


@pytest.mark.parametrize("name", ["ripper", "cn2", "c45_rules"])
def test_a_large_table_of_noise_gives_no_rule(name):
    rows = noisy(40_000, 0.5).assign(zip=lambda rows: (rows.pop("y") * 300).astype(int))
    model = getattr(sqlmine, name)(rows, target="bad", columns=["x", "zip"], categorical="zip")
    assert len(model.rules) == 1


@pytest.mark.parametrize("name", ["ripper", "cn2", "c45_rules"])
def test_a_large_parity_is_still_learnt(name):
    rows = noisy(40_000, 0).assign(a=lambda rows: rows.x > 0.5, b=lambda rows: rows.y > 0.5)
    rows = rows[["a", "b"]].assign(bad=rows.a ^ rows.b)
    assert getattr(sqlmine, name)(rows, target="bad").evaluate(rows).accuracy == 1


@pytest.mark.parametrize("name", ["ripper", "cn2"])
def test_a_threshold_is_exact_among_many_values(name):
    rows = noisy(20_000, 0).assign(bad=lambda rows: rows.x > 0.7)
    model = getattr(sqlmine, name)(rows, target="bad", **{"pruning": "none"} if name == "ripper" else {})
    assert list(model.rules["size"]) == [1, 0] and model.evaluate(rows).accuracy == 1


@pytest.mark.parametrize("name", ["ripper", "cn2"])
def test_folds_share_their_statements(name):
    rows, alone, folded = noisy(1_000, 0.1), [], []
    with watching(lambda record: alone.append(record.step)):
        getattr(sqlmine, name)(rows, target="bad")
    with watching(lambda record: folded.append(record.step)):
        sqlmine.cross_validate(rows, target="bad", learner=name, folds=6)
    assert 0 < folded.count("count_cells") < 2.5 * alone.count("count_cells")


@pytest.mark.parametrize("name", ["ripper", "cn2", "c45_rules"])
def test_one_stray_row_of_great_weight_hides_nothing(name):
    rows = pd.DataFrame({"zip": np.arange(40_000) % 200})
    rows["y"] = np.where(rows.index == 1, "typo", np.where(rows.zip % 7 == 0, "yes", "no"))
    model = getattr(sqlmine, name)(rows, target="y", categorical="zip", class_weights="balanced")
    assert model.evaluate(rows).accuracy > 0.99
    assert len(model.rules) < 6 or name == "c45_rules"


@pytest.mark.parametrize("options", [{}, {"class_weights": "balanced"}])
@pytest.mark.parametrize("name", ["ripper", "cn2", "c45_rules"])
def test_a_rare_class_with_a_clear_sign_is_found(name, options):
    rows = noisy(40_000, 0).assign(bad=lambda rows: rows.index < 25, flag=lambda rows: rows.bad)
    assert getattr(sqlmine, name)(rows, target="bad", **options).evaluate(rows).accuracy == 1


def test_class_weights_do_not_make_a_table_large():
    rows = noisy(100, 0)
    assert sqlmine.cn2(rows, target="bad", class_weights={True: 500, False: 500}).evaluate(rows).accuracy == 1


@pytest.mark.parametrize("name", ["ripper", "cn2", "c45_rules"])
def test_a_small_pure_segment_is_found_through_noise(name):
    def fraud(rows):
        return (rows.x < 0.08) & (rows.a == "p") & (rows.b == "q")

    rows = noisy(40_000, 0).assign(bad=lambda rows: fraud(rows) | (rows.pop("z") < 0.002))
    assert getattr(sqlmine, name)(rows, target="bad").evaluate(rows[fraud(rows)]).accuracy > 0.95
