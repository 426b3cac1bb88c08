"""Cut points, and the binned table."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sqlmine
from tests.support.tables import planted_frame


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


def test_two_values_make_two_bins(every_db):
    source = every_db.create("t", {"x": "INT"}, [(0,)] * 4 + [(1,)] * 6)
    assert list(sqlmine.discretize(source, con=every_db.con, into="b", bins=2).bins["count"]) == [4, 6]


@given(st.lists(st.integers(1, 30), min_size=2, max_size=6), st.integers(2, 5))
def test_each_cut_goes_to_the_nearest_gap_between_values(sizes, bins):
    gaps, total = np.cumsum(sizes)[:-1].tolist(), sum(sizes)
    places = [-(-total * k // bins) for k in range(1, bins)]
    cuts = sorted({min(gaps, key=lambda gap: (abs(gap - place), -gap)) for place in places})
    found = sqlmine.discretize(pd.DataFrame({"x": np.repeat(range(len(sizes)), sizes)}), bins=bins)
    assert list(found.bins["count"]) == np.diff([0, *cuts, total]).tolist()


def test_fayyad_irani(iris):
    bins = sqlmine.discretize(iris, target="species").bins
    cuts = {name: list(group.upper_bound)[:-1] for name, group in bins.groupby("attribute")}
    assert cuts == {"sl": [5.55, 6.15], "sw": [2.95, 3.35], "pl": [2.45, 4.75], "pw": [0.8, 1.75]}
