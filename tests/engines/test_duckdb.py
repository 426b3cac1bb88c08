import duckdb
import pytest

import sqlmine
from tests.support.baskets import LONG, frame, lines
from tests.support.databases import DuckDatabase


def test_a_read_only_file_gives_temporary_results(tmp_path):
    writer = DuckDatabase(tmp_path / "shop.duckdb")
    writer.create("lines", {"basket": "INT", "item": "TEXT"}, lines(["ab"]))
    writer.con.close()
    con = duckdb.connect(tmp_path / "shop.duckdb", read_only=True)
    for database in (con, tmp_path / "shop.duckdb"):
        assert len(sqlmine.association_rules("lines", con=database, **LONG).rules) == 2
    with pytest.raises(sqlmine.SqlmineError, match="read-only"):
        sqlmine.association_rules("lines", con=con, into="r", **LONG)


def test_settings_are_left_as_found(duck):
    duck.sql("SET perfect_ht_threshold = 3")
    before = duck.sql("FROM duckdb_settings()")
    sqlmine.frequent_itemsets(frame(["abc"]), con=duck.con, into="r", **LONG)
    assert duck.sql("FROM duckdb_settings()") == before


def test_a_connection_may_arrive_with_an_undrained_result(duck):
    duck.con.execute("FROM range(100000)").fetchone()
    assert len(sqlmine.frequent_itemsets(frame(["ab"]), con=duck.con, into="r", **LONG).itemsets) == 3


def test_temporary_tables_and_attached_databases(duck):
    duck.sql("ATTACH ':memory:' AS lab; CREATE TEMP TABLE t AS SELECT 1 AS basket, 'a' AS item")
    sqlmine.frequent_itemsets("t", con=duck.con, into="lab.r", **LONG)
    assert duck.count("lab.main.r_itemsets") == 1


def test_a_failed_run_leaves_no_new_file(tmp_path):
    for into in ("r", None):
        with pytest.raises(sqlmine.SqlmineError):
            sqlmine.frequent_itemsets("lines", con=tmp_path / "typo.duckdb", into=into, **LONG)
    assert list(tmp_path.iterdir()) == []
