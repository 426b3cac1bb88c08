"""What a run reads it never replaces, and a source with nothing in it replaces nothing."""

import duckdb
import pandas as pd
import pytest

import sqlmine
from tests.support.command import command
from tests.support.databases import DuckDatabase
from tests.support.tables import numbered

BASKETS = {"basket": "b", "item": "sku"}
RULES = "k = 0 => c0; k = 1 => c1; ELSE c2"


def scoring(db):
    model = sqlmine.rule_set(con=db.con, into="m", target="y", rules=RULES)
    model.predict(numbered(db), into="scored")
    return model


def refused(db, model, source):
    with pytest.raises(sqlmine.SqlmineError, match="reads 'scored' and would replace it"):
        model.predict(source, into="scored")
    return db.count("scored") == 210


def test_through_views_on_every_engine(every_db):
    model = scoring(every_db)
    every_db.sql("CREATE VIEW recent AS SELECT n, k FROM scored WHERE n < 10")
    every_db.sql("CREATE VIEW none_yet AS SELECT n, k FROM t JOIN recent USING (n, k) WHERE 1 = 0")
    for source in ("recent", "none_yet", "SELECT k FROM t WHERE n IN (SELECT n FROM RECENT)"):
        assert refused(every_db, model, source)
    with pytest.raises(sqlmine.SqlmineError, match="reads 'm_conditions'"):
        model.evaluate("t", into="m")
    assert sqlmine.load("m", con=every_db.con).run == model.run


def test_through_whatever_duckdb_has(duck):
    model = scoring(duck)
    duck.sql("""
        CREATE MACRO latest() AS TABLE SELECT n, k FROM scored; CREATE MACRO highest() AS (SELECT MAX(n) FROM scored);
        CREATE SCHEMA other; CREATE VIEW other.v AS SELECT n, k FROM QUERY_TABLE('scored');
        CREATE MACRO week_start(day, z := 'scored') AS TABLE SELECT n, k FROM QUERY_TABLE(z)""")
    duck.con.sql("SELECT n, k FROM scored LIMIT 10").create_view("recent")
    duck.con.register("some_keys", pd.DataFrame({"n": [1]}))
    some_rows, keys = duck.con.table("scored").select("n, k"), pd.DataFrame({"n": [1]})  # noqa: F841
    for source in (
        "FROM latest()",
        "SELECT k FROM t WHERE n = highest()",
        "other.v",
        "FROM week_start(1)",
        "recent",
        "FROM recent JOIN some_keys USING (n)",
        "FROM latest() JOIN some_keys USING (n) WHERE FALSE",
        duck.con.table("scored").query("x", "SELECT k FROM x"),
        "WITH scored AS (SELECT n, k FROM scored) FROM scored",
        "SELECT k FROM (PIVOT scored ON y USING COUNT(*) GROUP BY k)",
        some_rows,
        duck.con.sql("FROM some_rows JOIN keys USING (n)"),
    ):
        assert refused(duck, model, source)


def test_through_a_relation_of_another_connection(tmp_path):
    db = DuckDatabase(tmp_path / "a.duckdb")
    scoring(db)
    assert refused(
        db, sqlmine.load("m", con=tmp_path / "a.duckdb"), db.con.sql("SELECT k FROM scored LIMIT 3")
    )


@pytest.mark.slow
def test_through_whatever_postgres_has(postgres):
    model = scoring(postgres)
    postgres.sql("""
        CREATE MATERIALIZED VIEW kept AS SELECT k FROM scored;
        CREATE FUNCTION week(INT) RETURNS TABLE (k INT) LANGUAGE plpgsql
            AS 'BEGIN RETURN QUERY SELECT s.k FROM kept AS s; END';
        CREATE TABLE parent (k INT); ALTER TABLE scored INHERIT parent;
        CREATE TABLE guarded (k INT); CREATE POLICY known ON guarded USING (k IN (SELECT k FROM scored));
        CREATE FUNCTION state(k INT) RETURNS TEXT LANGUAGE sql AS $$ -- rows from scored
            SELECT CASE WHEN k > 0 THEN 'scored' END $$""")
    for source in ("kept", "SELECT * FROM week(1)", "parent", "guarded"):
        assert refused(postgres, model, source)
    assert model.predict("SELECT k, state(k) FROM t", into="scored").size == 210


@pytest.mark.slow
def test_through_a_spark_frame_or_its_files(spark):
    model, frame = scoring(spark), spark.con.table("scored").select("k")
    for source in (frame.limit(3), spark.con.read.parquet(*frame.inputFiles()).select("k")):
        assert refused(spark, model, source)


def test_a_namesake_is_not_the_table(db):
    model = scoring(db)
    db.sql("CREATE SCHEMA staging; CREATE TABLE staging.scored AS SELECT k FROM t WHERE n < 5")
    for source in (
        "staging.scored",
        "WITH scored AS (SELECT k, 1 AS scored FROM t WHERE n < 5) SELECT * FROM scored",
    ):
        assert model.predict(source, into="scored").size == 5


def test_a_word_in_a_path_or_another_schemas_view_is_not_the_table(duck, tmp_path):
    model = scoring(duck)
    (tmp_path / "to-be-scored-2024.csv").write_text("k\n1\n")
    duck.sql("CREATE SCHEMA s; CREATE TABLE s.scored AS SELECT 1 AS k; CREATE VIEW s.v AS FROM scored")
    duck.con.register("ones", pd.DataFrame({"k": [1]}))
    recurring = "WITH RECURSIVE scored AS (SELECT 1 AS k UNION SELECT k FROM scored) FROM scored"
    for rows in (f"FROM READ_CSV('{tmp_path}/to-be-scored-2024.csv')", "FROM s.v", recurring):
        for source in (rows, f"FROM ({rows}) JOIN ones USING (k)"):
            duck.sql("BEGIN")
            assert model.predict(source, into="scored").size == 1
            duck.sql("COMMIT")


def test_methods_and_conditions_read_too(db):
    rules = sqlmine.association_rules(numbered(db), con=db.con, into="r", **BASKETS)
    bins = sqlmine.discretize("t", con=db.con, into="bins", columns="k")
    above_average = "count >= (SELECT AVG(count) FROM r_rules)"
    for run in (
        lambda: rules.evaluate("t", into="r"),
        lambda: scoring(db).evaluate("t", into="M" if db.dialect == "duckdb" else "m"),
        lambda: sqlmine.association_rules("t", con=db.con, into="r", **BASKETS, having=above_average),
        lambda: bins.apply(bins.apply("t", into="binned"), into="binned"),
    ):
        with pytest.raises(sqlmine.SqlmineError, match="would replace it"):
            run()
    assert sqlmine.load("r", con=db.con).run == rules.run


MINERS = {
    "rules": lambda source, **where: sqlmine.association_rules(source, **where, **BASKETS),
    "sweep": lambda source, **where: sqlmine.sweep(source, **where, **BASKETS),
    "wide": lambda source, **where: sqlmine.frequent_itemsets(source, **where, shape="wide", columns="k"),
    "one_r": lambda source, **where: sqlmine.one_r(source, **where, target="y", columns="k"),
    "reducts": lambda source, **where: sqlmine.reducts(source, **where, target="y", columns="k"),
    "discretize": lambda source, **where: sqlmine.discretize(source, **where, columns="k"),
}


@pytest.mark.parametrize("name", MINERS)
def test_no_usable_row_leaves_the_old_result(db, name):
    old = MINERS[name](numbered(db), con=db.con, into="nightly")
    blank = "SELECT b, CAST(NULL AS INT) AS sku, CAST(NULL AS INT) AS k, y FROM t"
    for source in ("SELECT * FROM t WHERE n < 0", blank):
        with pytest.raises(sqlmine.SqlmineError, match=r"no baskets|no rows|No row has a value"):
            MINERS[name](source, con=db.con, into="nightly")
    assert sqlmine.load("nightly", con=db.con).run == old.run


def test_an_empty_load_fails_the_command(tmp_path):
    (tmp_path / "late.csv").write_text("b,sku\n")
    assert "no baskets" in command(f"rules {tmp_path}/late.csv --basket b --item sku", fails=True).stderr


def test_scoring_no_rows_gives_an_empty_table(db):
    model, nothing = scoring(db), "SELECT * FROM t WHERE n < 0"
    rules = sqlmine.association_rules("t", con=db.con, into="r", **BASKETS)
    bins = sqlmine.discretize("t", con=db.con, into="bins", columns="k")
    for method in (model.predict, rules.recommend, bins.apply):
        output = method(nothing, into="scored")
        assert (db.count("scored"), list(output.notes)) == (0, [])


def test_an_output_is_mined_in_the_database_that_is_named(every_db):
    rows = pd.DataFrame(
        {"k": [0, 1, 1], "day": pd.to_datetime(["2024-01-31"] * 3), "tags": [["a"], [], None]}
    )
    scored = sqlmine.rule_set(target="y", rules=RULES).predict(rows)
    model = sqlmine.rule_set(scored, con=every_db.con, into="x", target="prediction", rules=RULES)
    assert every_db.sql("SELECT correct FROM x_rules ORDER BY position") == [(1,), (2,), (0,)]

    back, elsewhere = model.predict(rows, into="there"), duckdb.connect()
    sqlmine.frequent_itemsets(back, con=elsewhere, into="y", columns=["prediction", "day"], min_count=2)
    assert elsewhere.sql("SELECT items FROM y_itemsets WHERE size = 2").fetchall() == [
        (["day=2024-01-31 00:00:00", "prediction=c1"],)
    ]


def test_an_output_is_known_through_another_connection(tmp_path):
    db = DuckDatabase(tmp_path / "a.duckdb")
    bins = sqlmine.discretize(numbered(db), con=db.con, into="bins", columns="k")
    binned = bins.apply("t", into="binned")
    with pytest.raises(sqlmine.SqlmineError, match="would replace it"):
        sqlmine.load("bins", con=tmp_path / "a.duckdb").apply(binned, into="binned")
