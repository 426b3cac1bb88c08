"""Frames and plain Python objects."""

import tracemalloc
from collections import deque
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import duckdb
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mlxtend.preprocessing import TransactionEncoder
from scipy import sparse

import sqlmine
from tests.support.baskets import AB, LONG, brute_itemsets, frame, itemsets_of
from tests.support.files import read

LINES = frame(["ab", "a"])


def mined(source, **options):
    with sqlmine.frequent_itemsets(source, min_count=1, **options) as result:
        return itemsets_of(result)


@given(
    st.lists(st.lists(st.sampled_from("abcd"), min_size=1), min_size=1, max_size=6),
    st.sampled_from([list, tuple, set, frozenset, np.array, deque]),
    st.sampled_from([list, tuple, iter, pd.Series]),
)
def test_a_list_of_baskets(baskets, each, whole):
    assert mined(whole([each(basket) for basket in baskets])) == brute_itemsets(baskets, 1)


def test_baskets_from_groupby(every_db):
    baskets = LINES.groupby("basket").item.apply(set)
    assert mined(baskets, con=every_db.con) == AB
    assert mined(baskets.reset_index(), item="item") == mined(baskets, **LONG) == AB


def test_gaps_and_lone_items_among_baskets():
    assert mined([["a", None, "b", float("nan")], None, [], "a", float("nan")]) == AB
    assert mined([[1, 2], [1]]) == {(1,): 2, (2,): 1, (1, 2): 1}
    assert mined([[1, "b"], [1.0]]) == {("1",): 2, ("b",): 1, ("1", "b"): 1}


def test_rules_recommend_for_a_plain_list():
    rules = sqlmine.association_rules(LINES, **LONG)
    assert list(rules.recommend([["b"]]).df().recommendation) == ["a"]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ([{"basket": 1}], "not a dict"),
        ([1, 2], "not a int"),
        (np.eye(2), "A ndarray cannot"),
        ([], "source is empty"),
    ],
)
def test_objects_that_are_no_baskets(source, message):
    with pytest.raises(sqlmine.SqlmineError, match=message):
        mined(source)


def test_a_text_key_among_many_numbers():
    keys = pd.Series([0, "A1", *range(2, 2000)], dtype=object)
    assert mined(pd.DataFrame({"basket": keys, "item": "a"}), **LONG) == {("a",): 2000}


@pytest.mark.parametrize(
    ("usual", "odd", "expected"),
    [
        (1, 2.5, (1, 2.5)),
        (1, 2**70, (1, 2**70)),
        (1, Decimal("0.125"), (1, Decimal("0.125"))),
        (Decimal("0.5"), 0.25, (0.5, 0.25)),
        (True, 2, ("true", "2")),
        (None, "a", (None, "a")),
        ("a", b"b", ("a", "b'b'")),
        (date(2024, 1, 1), datetime(2024, 1, 1, 9), (datetime(2024, 1, 1), datetime(2024, 1, 1, 9))),
        (date(2024, 1, 1), datetime(2024, 1, 1, tzinfo=UTC), ("2024-01-01", "2024-01-01 00:00:00+00:00")),
        ([1], ["a"], (["1"], ["a"])),
        (1.5, "NA", (1.5, None)),
        (1.5, " 2", (1.5, 2)),
    ],
)
def test_every_value_decides_the_type(usual, odd, expected):
    _, rows, _ = read(pd.DataFrame({"x": pd.Series([usual, odd, *[usual] * 3000], dtype=object)}))
    assert (rows[0][0], rows[1][0]) == expected


def test_a_stray_cell_among_numbers(db):
    rows = pd.DataFrame({"mass": [*range(50)] * 2, "y": [*"a" * 25, *"b" * 25] * 2}).astype({"mass": object})
    rows.loc[7, "mass"] = "about 12"
    with pytest.raises(sqlmine.SqlmineError, match=r"'about 12' in the row 7.*`categorical='mass'`"):
        sqlmine.one_r(rows, target="y")
    as_text = rows.astype("str")
    (note, *_) = sqlmine.one_r(as_text, target="y", columns="mass", con=db.con, into="r").run.notes
    assert "numbers in all but 1 row, such as one with 'about 12'" in note
    for source in (rows, as_text):
        assert sqlmine.one_r(source, target="y", columns="mass", categorical="mass").run.notes == []


def test_an_unused_column_never_matters():
    class Unreadable:
        def __str__(self):
            raise AssertionError

    assert mined(LINES.assign(age=pd.cut([1, 2, 40], [0, 30, 60]), odd=[Unreadable(), 1, "a"]), **LONG) == AB


def test_intervals_periods_and_categories_as_items():
    rows = pd.DataFrame(
        {
            "age": pd.cut([1, 99], [0, 30, 60]),
            "month": pd.PeriodIndex(["2024-01", None], freq="M"),
            "size": pd.Categorical([3, None]),
            "rate": pd.arrays.SparseArray([0.5, np.nan]),
        }
    )
    assert mined(rows, shape="wide") == brute_itemsets(
        [["age=(0, 30]", "month=2024-01", "size=3", "rate=0.5"]], 1
    )


def test_periods_are_in_order_for_a_learner():
    rows = pd.DataFrame(
        {"month": pd.period_range("2020-01", periods=40, freq="M"), "y": [*"a" * 20, *"b" * 20]}
    )
    model = sqlmine.ripper(rows, target="y")
    assert (len(model.rules), model.evaluate(rows).accuracy) == (2, 1)


def test_durations_get_one_threshold(every_db):
    rows = pd.DataFrame({"wait": pd.to_timedelta(range(60), unit="D"), "y": [*"a" * 41, *"b" * 19]})
    model = sqlmine.ripper(rows, target="y", con=every_db.con, into="r")
    assert (len(model.rules), model.run.notes) == (2, ["The durations in 'wait' are counted in days."])
    assert "wait >= 41.0" in model.text()
    later = rows.tail(2).assign(wait=[timedelta(days=40, hours=23), timedelta(days=41, hours=1)])
    scored = model.predict(later, into="scored").df().sort_values("wait")
    assert (list(scored.prediction), list(scored.wait)) == (["a", "b"], list(later.wait))
    assert every_db.sql(f"SELECT {model.to_sql()} FROM scored ORDER BY wait") == [("a",), ("b",)]


@pytest.mark.parametrize("options", [{}, {"shape": "one-hot"}])
def test_sparse_flags_from_mlxtend(db, options):
    encoder = TransactionEncoder().fit(baskets := [["a", "b"], ["a"], []])
    flags = pd.DataFrame.sparse.from_spmatrix(
        encoder.transform(baskets, sparse=True), columns=encoder.columns_
    )
    found = sqlmine.frequent_itemsets(flags, con=db.con, into="r", **options)
    assert (itemsets_of(found), found.run.summary["baskets"]) == (AB, 3)


def test_sparse_flags_beside_other_columns(every_db):
    flags = pd.DataFrame({"a": pd.arrays.SparseArray([1, 1], fill_value=1), "b": [True, False], "shop": "x"})
    assert mined(flags, by="shop", con=every_db.con) == AB


def test_sparse_flags_are_not_made_dense():
    rows, items = 200_000, 2_000
    matrix = sparse.csc_matrix((np.ones(rows, bool), (np.arange(rows), np.arange(rows) % items)))
    flags = pd.DataFrame.sparse.from_spmatrix(matrix)
    tracemalloc.start()
    found = mined(flags)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found == {(str(item),): rows // items for item in range(items)}
    assert peak < rows * items / 8


def test_names_that_differ_in_case(every_db):
    flags = pd.DataFrame({"Milk": [True, True], "milk": [True, False]})
    assert mined(flags, con=every_db.con) == {("Milk",): 2, ("milk",): 1, ("Milk", "milk"): 1}
    assert mined(flags, columns="milk", shape="wide") == {("milk=true",): 1, ("milk=false",): 1}
    with pytest.raises(sqlmine.SqlmineError, match="columns named 'Milk' and 'milk'"):
        sqlmine.one_r(flags.assign(y="a"), target="y")


def test_a_relation_keeps_its_dates(db):
    relation = duckdb.connect().sql("SELECT 1 AS basket, DATE '2024-01-31' AS item")
    for con in (None, db.con):
        assert mined(relation, con=con, **LONG) == {(date(2024, 1, 31),): 1}


def test_a_duration_is_the_same_item_everywhere(every_db):
    rows = pd.DataFrame({"wait": pd.to_timedelta(["1D", "41D 1h"])})
    found = mined(rows, shape="wide", con=every_db.con)
    assert found == {("wait=1 day",): 1, ("wait=1 month 11 days 01:00:00",): 1}


def test_a_missing_interval_changes_no_label():
    assert read(pd.DataFrame({"x": [pd.Interval(10, 30), None]}))[1] == [("(10, 30]",), (None,)]


def test_a_column_that_cannot_be_read():
    with pytest.raises(sqlmine.SqlmineError, match="Cannot read the column 'item'"):
        mined(LINES.assign(item=pd.Series(["\ud800"] * 3, dtype=object)), **LONG)
