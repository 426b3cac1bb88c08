"""Arrow streams, from any maker."""

import sqlite3
import weakref
from contextlib import closing

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import sqlmine
from tests.support.baskets import AB, LONG, frame, itemsets_of

LINES = pa.table(frame(["ab", "a"]))


class OnlyTheProtocol:
    def __init__(self, batches, schema=LINES.schema):
        self.streams = [pa.RecordBatchReader.from_batches(schema, batches)]

    def __arrow_c_stream__(self, requested_schema=None):
        return self.streams.pop().__arrow_c_stream__(requested_schema)


def test_any_stream_is_read_once(every_db):
    found = sqlmine.frequent_itemsets(
        OnlyTheProtocol(LINES.to_batches(1)), con=every_db.con, into="r", **LONG
    )
    assert itemsets_of(found) == AB


def test_polars(db):
    lists = pl.DataFrame({"items": [["a", "b"], ["a", "a"]]}, {"items": pl.Array(pl.String, 2)})
    assert itemsets_of(sqlmine.frequent_itemsets(lists, con=db.con, into="r")) == AB
    assert (
        itemsets_of(sqlmine.frequent_itemsets(pl.from_arrow(LINES).lazy(), con=db.con, into="r", **LONG))
        == AB
    )


def test_a_column_of_lists_alone():
    for source in (pl.Series([["a", "b"], ["a"]]), pa.chunked_array([[["a", "b"], ["a"]]])):
        assert itemsets_of(sqlmine.frequent_itemsets(source)) == AB


def test_python_objects_in_polars():
    rows = pl.from_arrow(LINES).with_columns(odd=pl.Series([object()] * 3, dtype=pl.Object))
    assert itemsets_of(sqlmine.frequent_itemsets(rows, **LONG)) == AB
    with pytest.raises(sqlmine.SqlmineError, match="'odd' holds Python objects"):
        sqlmine.frequent_itemsets(rows, basket="basket", item="odd")


def test_the_categories_of_pandas():
    months = pd.Categorical(pd.PeriodIndex(["2024-01"], freq="M"))
    rows = pa.table(pd.DataFrame({"age": pd.cut([20], [0, 30]), "month": months}))
    assert ("age=(0, 30]", "month=2024-01") in itemsets_of(sqlmine.frequent_itemsets(rows, shape="wide"))


def test_a_dictionary_of_structs():
    pairs = pa.DictionaryArray.from_arrays([0, 0], pa.array([{"left": 1}]))
    assert itemsets_of(sqlmine.frequent_itemsets(pa.table({"x": pairs}), shape="wide")) == {
        ("x={'left': 1}",): 2
    }


def test_a_mistyped_name_uses_nothing_up():
    for source in (duckdb.connect().from_arrow(LINES), LINES.to_reader()):
        with pytest.raises(sqlmine.SqlmineError) as mistake:
            sqlmine.frequent_itemsets(source, basket="bsket", item="item")
        assert itemsets_of(sqlmine.frequent_itemsets(source, **LONG)) == AB
        assert "Did you mean 'basket'" in str(mistake.value)


def test_a_long_stream_is_never_whole_in_memory():
    made, most_alive = [], 0

    def batches():
        nonlocal most_alive
        for number in range(40):
            made.append(weakref.ref(unused := np.zeros(1_000_000)))
            most_alive = max(most_alive, sum(each() is not None for each in made))
            keys = np.full(len(unused), number, np.int8)
            yield pa.record_batch([keys, keys // 40, unused], schema)

    schema = pa.schema({"basket": pa.int8(), "item": pa.int8(), "unused": pa.float64()})
    assert itemsets_of(sqlmine.frequent_itemsets(OnlyTheProtocol(batches(), schema), **LONG)) == {(0,): 40}
    assert most_alive < 12


def test_a_driver_that_keeps_to_its_thread():
    def batches(cursor):
        for basket, item in cursor:
            yield pa.record_batch([[basket], [item]], LINES.schema)

    with closing(sqlite3.connect(":memory:")) as con:
        stream = OnlyTheProtocol(batches(con.execute("VALUES (1, 'a'), (1, 'b'), (2, 'a')")))
        assert itemsets_of(sqlmine.frequent_itemsets(stream, **LONG)) == AB


def test_a_stream_that_breaks_changes_nothing(db):
    def batches():
        yield from LINES.to_batches(1)
        raise OSError("lost postgresql://me:secret@replica/shop")

    sqlmine.frequent_itemsets(LINES, con=db.con, into="r", **LONG)
    with pytest.raises(sqlmine.SqlmineError, match=r"stream of rows: .*lost postgresql://me:\*\*\*@replica"):
        sqlmine.frequent_itemsets(OnlyTheProtocol(batches()), con=db.con, into="r", **LONG)
    assert itemsets_of(sqlmine.load("r", con=db.con)) == AB


@pytest.mark.slow
def test_a_read_only_postgres_through_adbc(postgres):
    from adbc_driver_postgresql import dbapi

    postgres.sql("CREATE TABLE t AS SELECT n / 4.0 AS price, n > 20 AS dear FROM GENERATE_SERIES(1, 40) AS n")
    postgres.sql(f"ALTER ROLE {postgres.user} SET default_transaction_read_only = on")
    with dbapi.connect(postgres.url) as replica, replica.cursor() as cursor:
        cursor.execute("SELECT * FROM t")
        assert "price < 5.125" in sqlmine.one_r(cursor.fetch_record_batch(), target="dear").text()
        cursor.execute("SELECT * FROM (VALUES (10, 1.5), (10.0, 20), (2, 1.50)) AS v(basket, item)")
        found = sqlmine.frequent_itemsets(cursor.fetch_record_batch(), **LONG)
        assert itemsets_of(found) == {("1.5",): 2, ("20",): 1, ("1.5", "20"): 1}
