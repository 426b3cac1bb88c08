"""A value survives the trip between an engine and Python."""

from datetime import UTC, date, datetime
from decimal import Decimal

import duckdb
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sqlmine
from sqlmine.engines.moments import DAY, moment_at, parse_moment
from sqlmine.engines.types import Column
from tests.support.baskets import LONG, itemsets_of
from tests.support.tables import rules_of

NEW_YORK = {"duckdb": "SET TimeZone = 'America/New_York'", "postgres": "SET TIME ZONE 'America/New_York'"}
EDGES = {
    "DATE": ["-infinity", "0044-03-15 (BC)", "2024-01-01", "9999-12-31", "12000-01-01", "infinity"],
    "TIMESTAMP": ["-infinity", "2024-01-01", "9999-12-31 23:59:59.999999", "infinity"],
    "TIMESTAMPTZ": ["0001-01-01 00:00:00+05", "2024-01-01", "9999-12-31 23:59:59", "infinity"],
    "DOUBLE": ["-infinity", "-1e308", "1e308", "infinity"],
}


def each_its_own_class(db, kind, values):
    rows = ", ".join(f"(CAST('{value}' AS {kind}), 'c{n}')" for n, value in enumerate(values))
    db.sql(f"CREATE TABLE t AS SELECT x, y FROM (VALUES {rows}) AS a(x, y), (VALUES (1), (2), (3)) AS b(n)")
    return "t"


def tells_them_apart(db, source, learner, **options):
    learner(source, con=db.con, into="m", target="y", **options)
    model = sqlmine.load("m", con=db.con)
    model.check()
    exported = db.sql(f"SELECT COUNT(*) FROM {source} WHERE y <> {model.to_sql()}")
    return (model.evaluate(source, into="e").accuracy, exported) == (1, [(0,)])


def survives(db, source, size):
    assert tells_them_apart(db, source, sqlmine.rough_rules)
    assert tells_them_apart(db, source, sqlmine.one_r, min_bucket=1)
    as_classes = sqlmine.one_r(source, con=db.con, into="m", target="x")
    found = as_classes.evaluate(source, into="e")
    assert (found.accuracy, len(found.confusion), len(set(as_classes.rules.prediction))) == (1, size, size)
    scored = as_classes.predict(source, into="p")
    assert (scored.df().x == scored.df().prediction).all() and "rule_id" in repr(scored)
    items = sqlmine.frequent_itemsets(source, con=db.con, into="i", basket="y", item="x")
    assert len(itemsets_of(items)) == len(set(map(tuple, items.itemsets["items"]))) == size


@pytest.mark.parametrize("kind", EDGES)
def test_infinities_and_far_dates(db, kind):
    db.sql(NEW_YORK[db.dialect])
    spelt = [each.replace("(BC)", "BC") if db.dialect == "postgres" else each for each in EDGES[kind]]
    survives(db, each_its_own_class(db, "FLOAT8" if kind == "DOUBLE" else kind, spelt), len(spelt))


@pytest.mark.slow
def test_far_dates_on_spark(spark):
    source = each_its_own_class(
        spark, "TIMESTAMP", ["-0043-03-15", "2024-01-01", "9999-12-31 23:59:59-05:00"]
    )
    model = sqlmine.one_r(source, con=spark.con, into="m", target="x")
    assert list(map(str, model.rule_list.classes))[1:] == [
        str(datetime(2024, 1, 1).astimezone(UTC)),
        "10000-01-01 04:59:59+00:00",
    ]
    assert model.evaluate(source, into="e").accuracy == 1


@pytest.mark.parametrize("kind", ["TIMESTAMP_NS", "TIMESTAMPTZ_NS"])
def test_nanoseconds(duck, kind):
    if not duck.sql(f"FROM duckdb_types() WHERE UPPER(type_name) = '{kind}'"):
        pytest.skip("this DuckDB has no such type")
    survives(duck, each_its_own_class(duck, kind, [f"2024-01-01 00:00:00.00000000{n}" for n in range(3)]), 3)


@pytest.mark.parametrize("zone", [None, "UTC"])
def test_nanoseconds_in_a_frame_are_kept_apart_or_refused(every_db, zone):
    rows = pd.DataFrame({"basket": pd.to_datetime([1, 2]).tz_localize(zone), "item": "a"})
    if every_db.dialect == "duckdb":
        assert itemsets_of(sqlmine.frequent_itemsets(rows, **LONG)) == {("a",): 2}
    else:
        with pytest.raises(sqlmine.SqlmineError, match="'basket' has times that differ by less than a micro"):
            sqlmine.frequent_itemsets(rows, con=every_db.con, **LONG)


@settings(max_examples=200)
@given(st.integers(-(10**5) * 365 * DAY, 10**5 * 365 * DAY), st.sampled_from(["DATE", "TIMESTAMP"]))
def test_any_moment_is_the_one_that_duckdb_means(nanoseconds, kind):
    of = Column.parse("x", kind)
    moment = moment_at(nanoseconds, of)
    text, micros = duckdb.sql(
        f"SELECT x::TEXT, EPOCH_US(x) FROM (SELECT '{moment}'::{kind} AS x)"
    ).fetchall()[0]
    assert parse_moment(text, of) == moment
    assert 0 <= nanoseconds - 1000 * micros < (DAY if kind == "DATE" else 1000)


def test_a_file_reaches_any_engine_whole(every_db, tmp_path):
    select = """SELECT 18446744073709551615::UBIGINT AS hash, DATE '0044-03-15 (BC)' AS day, 1 AS k,
        TIMESTAMPTZ '9999-12-31 23:59:59-05' AS until, [DATE '2024-01-31'] AS days, 9007199254740993 AS id
        UNION ALL SELECT NULL, NULL, 2, NULL, NULL, NULL"""
    duckdb.sql(select).write_parquet(str(tmp_path / "t.parquet"))
    model = sqlmine.rule_set(con=every_db.con, into="m", target="y", rules="k = 1 => a")
    scored = model.predict(tmp_path / "t.parquet", into="p")
    (row,) = (row for row in scored.rows()[1] if row[2] == 1)
    assert list(map(str, row[:4])) == [str(2**64 - 1), "-0043-03-15", "1", "10000-01-01 04:59:59+00:00"]
    assert (row[4], scored.df().id.max()) == ([date(2024, 1, 31)], 2**53 + 1)


@pytest.mark.slow
def test_unbounded_numerics(postgres):
    values = ["-Infinity", "0.0125", "0.0375", "1" + "0" * 40 + ".5", "Infinity"]
    survives(postgres, each_its_own_class(postgres, "NUMERIC", values), 5)
    postgres.sql("INSERT INTO t VALUES ('NaN', 'c0')")
    model = sqlmine.one_r("t", con=postgres.con, into="m", target="x")
    assert (model.rule_list.classes, model.run.rows_skipped) == (list(map(Decimal, values)), {"no target": 1})
    assert rules_of(sqlmine.one_r("t", con=postgres.con, into="m", target="y"))[-2] == ({"x IS NULL"}, "c0")


def test_long_column_names(db):
    first, second = (
        f"How satisfied are you with each of the following parts of our service: {each}" for each in "ab"
    )
    rows = pd.DataFrame({first: ["p", "q"] * 6, second: [*"ppq"] * 4}).assign(
        y=lambda rows: rows[second] == "q"
    )
    sqlmine.one_r(rows, con=db.con, into="m", target="y")
    model = sqlmine.load("m", con=db.con)
    assert set(model.conditions.attribute) == {second}
    assert list(model.predict(rows, into="p").df())[:2] == [first, second]
    assert model.evaluate("p", into="e").accuracy == 1
    grouped = sqlmine.frequent_itemsets(rows, con=db.con, into="i", by=first, columns=second, min_count=4)
    assert grouped.itemsets[[first, "items"]].to_numpy().tolist() == [
        [each, [f"{second}=p"]] for each in "pq"
    ]


@pytest.mark.slow
def test_a_name_that_postgres_has_cut_short(postgres):
    model = sqlmine.rule_set(con=postgres.con, into="m", target="y", rules=f"{'x' * 80} = 1 => a; ELSE b")
    postgres.create("t", {"x" * 80: "INT"}, [(1,)])
    assert list(model.predict("t", into="p").df().prediction) == ["a"]
    assert postgres.sql(f"SELECT {model.to_sql()} FROM t") == [("a",)]


def test_sums_hold_every_line_of_a_basket(every_db):
    columns = {"basket": "INT", "item": "TEXT", "revenue": "INT", "coins": "DOUBLE", "price": "REAL"}
    rows = [
        (1, "a", 10, 1e-8, 1999.99),
        (1, None, 5, 2e-8, 0.1),
        (2, None, 7, 0.0, 0.0),
        (None, "a", 3, 0.0, 0.0),
    ]
    options = {"con": every_db.con, "into": "r", **LONG, "sums": list(columns)[2:]}
    found = sqlmine.frequent_itemsets(every_db.create("t", columns, rows), **options).itemsets
    assert found.iloc[0, 3:].tolist() == [1, 1, 15, 3e-8, 2000.09, 10, 1e-8, 1999.99]


def test_sums_of_lists_and_categories(db):
    db.make(
        "t", "SELECT * FROM (VALUES (1, ['a'], 10), (1, NULL, 5), (2, NULL, 7)) AS t(basket, item, revenue)"
    )
    options = {
        "con": db.con,
        "into": "r",
        **LONG,
        "sums": "revenue",
        "hierarchy": "SELECT 'a' AS i, 'x' AS kind",
    }
    found = sqlmine.frequent_itemsets("t", **options).itemsets
    assert (list(found.revenue_of_baskets), list(found.support)) == ([15, 15], [1, 1])


def test_an_infinite_amount_is_named():
    with pytest.raises(sqlmine.SqlmineError, match="'paid', which holds inf"):
        sqlmine.frequent_itemsets("SELECT 1 AS basket, 2 AS item, 'inf'::DOUBLE AS paid", **LONG, sums="paid")


@pytest.mark.parametrize(
    ("kind", "first"),
    [
        ("DECIMAL(20, 0)", 1234567890123456789),
        ("HUGEINT", 2**70),
        ("DECIMAL(38, 18)", 10**10),
        ("DECIMAL(9, 2)", 1),
    ],
)
def test_long_numbers_in_duckdbs_frames(duck, kind, first):
    source = each_its_own_class(duck, kind, [first, first + 1, first + 2])
    survives(duck, source, 3)
    items = sqlmine.frequent_itemsets(
        source, con=duck.con, into="i", basket="y", item="x", by="x", min_count=1
    ).itemsets
    assert list(items.x) == [first, first + 1, first + 2] == [item for (item,) in items["items"]]


def test_a_number_of_any_length_is_a_label_in_duckdb(duck):
    assert tells_them_apart(duck, each_its_own_class(duck, "BIGNUM", [10**50, 10**50 + 1]), sqlmine.one_r)
