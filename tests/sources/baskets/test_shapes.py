"""The same baskets in every shape, and from every kind of source."""

import datetime
from decimal import Decimal

import duckdb
import pandas as pd
import pytest

import sqlmine
from tests.support.baskets import LONG, brute_itemsets, frame, itemsets_of, lines

BASKETS = ["abc", "ab", "ac", "b"]
EXPECTED = brute_itemsets(BASKETS, 1)
NAN = float("nan")


def mine(source, **options):
    with sqlmine.frequent_itemsets(source, min_count=1, **options) as result:
        return itemsets_of(result), result.run


def test_long_lines_count_repeats_once_and_skip_nulls(db):
    rows = [*lines(BASKETS), (0, "a"), (0, "a"), (None, "a"), (None, None), (1, None), (9, None)]
    found, run = mine(db.create("t", {"basket": "INT", "item": "TEXT"}, rows), con=db.con, **LONG)
    assert (found, run.summary["baskets"]) == (EXPECTED, 4)
    assert (run.rows_read, run.rows_skipped) == (14, {"no basket key": 2, "no item": 2})


def test_nan_is_no_item_and_no_key(db):
    rows = [(1.0, 0.5), (1.0, NAN), (NAN, 0.5), (2.0, NAN)]
    found, run = mine(db.create("t", {"basket": "DOUBLE", "item": "DOUBLE"}, rows), con=db.con, **LONG)
    assert (found, run.summary["baskets"]) == ({(0.5,): 1}, 1)


def test_a_key_and_an_item_of_several_columns(db):
    columns = {"year": "INT", "student": "TEXT", "course": "TEXT", "grade": "INT"}
    rows = [(1, "x", "art", 1), (1, "x", "law", 2), (2, "x", "art", 1), (2, "x", "law", None)]
    found, _ = mine(
        db.create("t", columns, rows), con=db.con, basket=["year", "student"], item=["course", "grade"]
    )
    assert found == {("art=1",): 2, ("law=2",): 1, ("art=1", "law=2"): 1}


def test_a_list_column(db):
    rows = [(list(basket) * 2,) for basket in BASKETS] + [([],), (None,), ([None],)]
    found, run = mine(db.create("t", {"things": "TEXT[]"}, rows), con=db.con, item="things")
    assert (found, run.summary["baskets"], run.rows_skipped) == (EXPECTED, 4, {"no item": 3})


def test_lists_that_share_a_key(db):
    source = db.create("t", {"basket": "INT", "item": "INT[]"}, [(1, [1]), (1, [2]), (2, [2])])
    assert mine(source, con=db.con, **LONG)[0] == {(1,): 1, (2,): 2, (1, 2): 1}


def test_in_a_wide_table_every_row_is_a_basket(db):
    columns = {"id": "INT", "colour": "TEXT", "x": "DOUBLE", "ok": "BOOLEAN"}
    rows = [(1, "red", 2.0, True), (2, "red", 0.5, None), (3, None, NAN, None)]
    found, run = mine(db.create("t", columns, rows), con=db.con, exclude="ID")
    assert found == brute_itemsets([["colour=red", "x=2", "ok=true"], ["colour=red", "x=0.5"]], 1)
    assert run.summary["baskets"] == 3


def test_one_hot_and_quantities(db):
    columns = {"a": "BOOLEAN", "b": "INT", "c": "DOUBLE"}
    rows = [(True, 2, 0.5), (True, 1, NAN), (True, -1, 3.0), (None, 1, 0.0), (False, 0, None)]
    found, run = mine(db.create("t", columns, rows), con=db.con, shape="one-hot")
    assert (found, run.summary["baskets"]) == (EXPECTED, 5)


def test_truth_values_alone_are_one_hot():
    assert mine(pd.DataFrame([{item: item in basket for item in "abc"} for basket in BASKETS]))[0] == EXPECTED


@pytest.mark.parametrize(
    ("kind", "values"),
    [
        ("BIGINT", [9, 10]),
        ("TEXT", ["B", "a"]),
        ("DATE", [datetime.date(1999, 12, 31), datetime.date(2000, 1, 1)]),
        ("DECIMAL(4, 2)", [Decimal("9.50"), Decimal("10.25")]),
    ],
)
def test_items_keep_their_type_and_sort_by_value(db, kind, values):
    source = db.create("t", {"basket": "INT", "item": kind}, [(1, value) for value in reversed(values)])
    assert tuple(values) in mine(source, con=db.con, **LONG)[0]


def test_a_collation_merges_no_items(duck):
    duck.sql(
        "CREATE TABLE t (basket INT, item TEXT COLLATE NOCASE); INSERT INTO t VALUES (1, 'a'), (1, 'A'), (1, 'B')"
    )
    assert ("A", "B", "a") in mine("t", con=duck.con, **LONG)[0]


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (frame(BASKETS), {}, "`basket` and `item`, if each row"),
        (frame(BASKETS), {"item": "item"}, "pass `basket` as well"),
        (frame(BASKETS), {"basket": "basket"}, "both `basket` and `item`"),
        (frame(BASKETS), {"shape": "one-hot"}, "'item' holds neither"),
        (frame(BASKETS), {**LONG, "exclude": "x"}, "one kind or the other"),
        (frame(BASKETS), {"shape": "tall"}, "must be one of"),
        (pd.DataFrame({"a": [0, 2], "b": [1, 1]}), {"columns": ["a", "b"]}, "shape='one-hot'"),
        (
            pd.DataFrame({"k": 1, "a": ["x=y", "x"], "b": ["z", "y=z"]}),
            {"basket": "k", "item": ["a", "b"]},
            "x=y=z",
        ),
        (pd.DataFrame({"a": ["b=c"], "a=b": ["c"]}), {"shape": "wide"}, "taken for another's"),
        ({"basket": [1]}, LONG, "A dict cannot be a source"),
        ("nowhere", LONG, "no table, view or file"),
    ],
)
def test_what_is_unclear_is_not_guessed(data, options, message):
    with pytest.raises(sqlmine.SqlmineError, match=message):
        mine(data, **options)


def test_tables_views_queries_files_and_frames(db, tmp_path):
    db.create("Order Lines", {"basket": "INT", "item": "TEXT"}, lines(BASKETS))
    db.sql('CREATE VIEW seen AS SELECT * FROM "Order Lines"')
    data = frame(BASKETS)
    data[:4].to_csv(tmp_path / "part1.csv", index=False)
    data[4:].to_csv(tmp_path / "part2.csv", index=False)
    duckdb.from_df(data).write_parquet(str(tmp_path / "lines[1].parquet"))
    sources = ["Order Lines", '"Order Lines"', "SEEN", "-- mine\nselect * from seen; -- end", data]
    sources += [data.astype({"item": "category"}), str(tmp_path / "part*.csv"), tmp_path / "lines[1].parquet"]
    for source in sources:
        assert mine(source, con=db.con, **LONG)[0] == EXPECTED


def test_relations_arrow_and_polars(duck):
    arrow = pytest.importorskip("pyarrow").table(frame(BASKETS))
    polars = pytest.importorskip("polars").from_arrow(arrow)
    for source in (arrow, arrow.to_reader(), polars, duck.con.from_arrow(arrow)):
        assert mine(source, con=duck.con, **LONG)[0] == EXPECTED
    assert mine(duckdb.from_arrow(arrow), **LONG)[0] == EXPECTED


def test_the_sums_of_lists_of_numbers(every_db):
    rows = [(1, [7, 8], 5), (1, None, 1), (2, [7], 2), (2, [], 10)]
    source = every_db.create("t", {"b": "INT", "skus": "INT[]", "paid": "INT"}, rows)
    found = sqlmine.frequent_itemsets(
        source, con=every_db.con, into="r", basket="b", item="skus", sums="paid"
    )
    assert found.rows(names=("items", "paid_of_baskets"))[1] == [([7], 18), ([8], 6), ([7, 8], 6)]
