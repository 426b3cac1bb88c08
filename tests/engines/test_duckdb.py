from importlib.util import find_spec
from pathlib import Path

import duckdb
import pytest

import sqlmine
from tests.conftest import require
from tests.support.baskets import LONG, frame, lines
from tests.support.databases import DuckDatabase
from tests.support.faults import refused_at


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


def test_the_pair_count_fails_inside_the_callers_transaction(duck):
    before = duck.sql("FROM duckdb_settings()")
    duck.sql("BEGIN")
    with refused_at("count_buckets"), pytest.raises(sqlmine.QueryError, match=r"'count_buckets'.*injected"):
        sqlmine.frequent_itemsets(frame([range(200)]), con=duck.con, **LONG, max_length=2)
    duck.sql("ROLLBACK")
    assert duck.sql("FROM duckdb_settings()") == before


def test_a_file_whose_settings_are_locked(tmp_path):
    db = DuckDatabase(tmp_path / "a.duckdb")
    db.sql("SET lock_configuration = true")
    assert (
        len(sqlmine.frequent_itemsets(frame(["ab"]), con=tmp_path / "a.duckdb", into="r", **LONG).itemsets)
        == 3
    )


def attach(duck, extension, statement):
    """Extensions download on first use, so the tests take signed builds from packages, which exist for 2.0.0."""
    if duckdb.__version__ != "2.0.0":
        pytest.skip("the extensions are packaged only for DuckDB 2.0.0")
    package = find_spec(f"duckdb_extension_{extension}")
    builds = package and [*Path(package.origin).parent.glob(f"*/v{duckdb.__version__}/*.duckdb_extension")]
    require(builds, f"the package duckdb-extension-{extension}")
    duck.sql(f"LOAD '{builds[0]}'; {statement}")


@pytest.mark.parametrize(("use", "into"), [("lake", "r"), ("memory", "lake.r"), ("lake", None)])
def test_ducklake(duck, tmp_path, use, into):
    attach(duck, "ducklake", f"ATTACH 'ducklake:{tmp_path}/lake.ducklake' AS lake; USE {use}")
    duck.create("lines", {"basket": "INT", "item": "TEXT"}, lines(["ab", "ab", "a"]))
    for _ in range(2):
        with sqlmine.association_rules("lines", con=duck.con, into=into, **LONG) as rules:
            assert list(rules.rules.rule) == ["{b} => {a}", "{a} => {b}"]
            with rules.recommend("lines", into=into and f"{into}_offers") as offers:
                assert list(offers.df().recommendation) == ["b"]
    if into:
        assert sqlmine.load(into, con=duck.con).run == rules.run
        model = sqlmine.one_r("lines", con=duck.con, into=into, target="item")
        model.predict(frame(["a"]).astype({"item": "category"}), into=f"{into}_scored")
        with pytest.raises(sqlmine.SqlmineError, match="would replace it"):
            model.predict(f"SELECT basket FROM {into}_scored", into=f"{into}_scored")


def test_a_sqlite_catalog_is_a_source_but_no_home_for_results(duck, tmp_path):
    attach(duck, "sqlite_scanner", f"ATTACH '{tmp_path}/shop.sqlite' AS shop (TYPE sqlite); USE shop")
    duck.create("lines", {"basket": "INT", "item": "TEXT"}, lines(["ab"]))
    with pytest.raises(
        sqlmine.SqlmineError, match=r"SQLite database.*another database in `into`, or leave it out"
    ):
        sqlmine.association_rules("lines", con=duck.con, into="r", **LONG)
    for into in ("memory.r", None):
        with sqlmine.association_rules("lines", con=duck.con, into=into, **LONG) as result:
            assert len(result.rules) == 2
