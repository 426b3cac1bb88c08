"""The shared way of counting. The rows are made up."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sqlmine
from sqlmine.classification.counting.questions import Question
from sqlmine.classification.counting.searches import run, side_by_side
from sqlmine.engines.queries import sql
from sqlmine.engines.workspace import open_workspace
from tests.support.faults import watching
from tests.support.tables import noisy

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


@pytest.mark.parametrize("name", ["ripper", "cn2"])
def test_folds_share_their_statements(name):
    rows, alone, folded = noisy(1_000, 0.1), [], []
    with watching(lambda record: alone.append(record.step)):
        getattr(sqlmine, name)(rows, target="bad")
    with watching(lambda record: folded.append(record.step)):
        sqlmine.cross_validate(rows, target="bad", learner=name, folds=6)
    assert 0 < folded.count("count_cells") < 2.5 * alone.count("count_cells")
