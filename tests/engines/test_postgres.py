import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

import sqlmine
from tests.conftest import require
from tests.support import servers
from tests.support.baskets import LONG, brute_itemsets, frame, itemsets_of
from tests.support.command import command
from tests.support.faults import watching

psycopg = pytest.importorskip("psycopg")
pytestmark = pytest.mark.slow


def mine(con, baskets=("ab",), into="r", **options):
    return sqlmine.association_rules(frame(baskets), con=con, into=into, **LONG, **options)


def test_select_and_create_in_one_schema_are_enough(postgres):
    postgres.boss.execute(f"""
        CREATE TABLE public.sales AS SELECT 1 AS basket, 'a' AS item;
        GRANT SELECT ON public.sales TO {postgres.user};
        REVOKE CREATE ON DATABASE postgres FROM {postgres.user};
        REVOKE TEMPORARY ON DATABASE postgres FROM PUBLIC""")
    try:
        command(f"itemsets public.sales --basket basket --item item --db {postgres.url} --into r")
        assert postgres.sql("SELECT items FROM r_itemsets") == [(["a"],)]
        with pytest.raises(sqlmine.SqlmineError, match="may not create tables"):
            mine(postgres.con, into="public.r")
    finally:
        postgres.boss.execute("DROP TABLE public.sales; GRANT TEMPORARY ON DATABASE postgres TO PUBLIC")


def test_views_and_grants_survive_a_rerun(postgres):
    mine(postgres.con)
    postgres.sql("CREATE VIEW best AS SELECT rule FROM r_rules; GRANT SELECT ON r_rules TO PUBLIC")
    mine(postgres.con, [[1, 2]])
    assert sorted(postgres.sql("TABLE best")) == [("{1} => {2}",), ("{2} => {1}",)]
    assert postgres.sql("SELECT has_table_privilege('public', 'r_rules', 'SELECT')") == [(True,)]
    assert postgres.sql("SELECT relpersistence FROM pg_class WHERE oid = 'r_rules'::regclass") == [("p",)]


def test_a_rerun_that_would_break_a_view_changes_nothing(postgres):
    mine(postgres.con)
    postgres.sql("CREATE VIEW best AS SELECT lhs FROM r_rules")
    with pytest.raises(sqlmine.SqlmineError, match="depend on it"):
        mine(postgres.con, [[1, 2]])
    assert itemsets_of(sqlmine.load("r", con=postgres.con)) == brute_itemsets(["ab"], 1)


def test_autocommit_off_and_the_callers_own_factories(postgres):
    options = "-c standard_conforming_strings=off -c jit=on"
    with psycopg.connect(postgres.url, row_factory=psycopg.rows.dict_row, options=options) as con:
        assert itemsets_of(mine(con, [["a\\"]], having="rule <> ''")) == {("a\\",): 1}
        assert con.info.transaction_status == psycopg.pq.TransactionStatus.IDLE
        assert postgres.count("r_run") == 1
        assert con.execute("SHOW jit").fetchall() == [{"jit": "on"}]
        with pytest.raises(sqlmine.QueryError, match="division by zero"):
            mine(con, having="1 / (size - 2) > 0")
        assert con.execute("SHOW jit").fetchall() == [{"jit": "on"}]


@pytest.mark.parametrize("names", ["pq", "rr"])
def test_runs_at_once(postgres, names):
    jobs = [["abc", "ab"], ["xy", "xyz", "z"]]
    with ThreadPoolExecutor() as pool:
        for result in pool.map(mine, [postgres.url] * 2, jobs, names):
            result.close()
    found = [itemsets_of(sqlmine.load(name, con=postgres.con)) for name in names]
    expected = [brute_itemsets(baskets, 1) for baskets in jobs]
    assert found == expected if names == "pq" else found[0] in expected


def test_a_cancelled_run_leaves_the_previous_result(postgres):
    mine(postgres.con)

    def cancel_when_asleep():
        asleep = "SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE wait_event = 'PgSleep'"
        any(postgres.boss.execute(asleep).fetchall() or time.sleep(0.05) for _ in range(400))

    canceller = threading.Thread(target=cancel_when_asleep)
    canceller.start()
    with pytest.raises(sqlmine.QueryError, match="cancel"):
        mine(postgres.con, ["xy"], having="pg_sleep(20) IS NULL")
    canceller.join()
    assert itemsets_of(sqlmine.load("r", con=postgres.con)) == brute_itemsets(["ab"], 1)


def test_a_name_that_would_be_cut_is_refused(postgres):
    with pytest.raises(sqlmine.SqlmineError, match="63 bytes"):
        mine(postgres.con, into="é" * 28)


@pytest.mark.parametrize("password", ["s3cret", "s3@cret", "s3/cret", "s3%zcret", "s3 cret"])
def test_a_server_that_is_down_gives_one_line_without_the_password(password):
    with pytest.raises(sqlmine.SqlmineError) as raised:
        mine(f"postgresql://analyst:{password}@127.0.0.1:{servers.free_port()}/shop")
    assert not any(piece in str(raised.value) for piece in ("s3", "cret", "\n"))


def test_only_its_owner_can_read_scratch(postgres):
    reader = f"{postgres.user}_reader"
    postgres.boss.execute(f"CREATE ROLE {reader}")
    postgres.sql(
        f"ALTER DEFAULT PRIVILEGES IN SCHEMA {postgres.user} GRANT SELECT ON TABLES TO {reader}, PUBLIC"
    )
    asked = f"""SELECT relname, has_table_privilege('{reader}', oid, 'SELECT')
        FROM pg_class WHERE relnamespace = '{postgres.user}'::regnamespace AND relkind = 'r'"""
    seen = {}
    with watching(lambda _: seen.update(postgres.boss.execute(asked))):
        mine(postgres.con)
    assert len(seen) > 15
    assert {name for name, is_readable in seen.items() if is_readable} == set(postgres.tables())


def test_an_older_snapshot_sees_the_older_result(postgres):
    mine(postgres.con)
    with psycopg.connect(postgres.url) as reader:
        reader.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ
        reader.execute("SELECT 1")
        mine(postgres.con, ["xyz"])
        assert sorted(reader.execute("SELECT rule FROM r_rules")) == [("{a} => {b}",), ("{b} => {a}",)]
        assert itemsets_of(sqlmine.load("r", con=reader)) == brute_itemsets(["ab"], 1)


def test_a_rerun_where_every_table_is_replicated(postgres):
    postgres.boss.execute(f"CREATE PUBLICATION feed FOR TABLES IN SCHEMA {postgres.user}")
    try:
        mine(postgres.con)
        assert itemsets_of(mine(postgres.con, ["x"])) == {("x",): 1}
    finally:
        postgres.boss.execute("DROP PUBLICATION feed")


def test_a_rerun_with_another_column_keeps_the_indexes_on_the_rest(postgres):
    mine(postgres.con)
    postgres.sql("CREATE INDEX by_lift ON r_rules (lift)")
    sqlmine.association_rules(frame(["ab"]).assign(shop=1), con=postgres.con, into="r", **LONG, by="shop")
    assert postgres.count("pg_indexes WHERE indexname = 'by_lift'") == 1


@pytest.fixture(params=["session", "transaction"])
def pooled(request, postgres):
    require(servers.pgbouncer_program(), "PgBouncer")
    with servers.pgbouncer(postgres.url, request.param) as url:
        with psycopg.connect(url) as first, psycopg.connect(url) as second:  # so that the pool holds two
            assert first.execute("SELECT pg_backend_pid()").fetchall() != list(
                second.execute("SELECT pg_backend_pid()")
            )
        yield url, request.param


def test_behind_a_pooler(postgres, pooled):
    seen = set()
    with psycopg.connect(pooled[0], autocommit=True, prepare_threshold=None) as other:

        def look(record):
            seen.add(other.execute("SHOW jit").fetchone())
            if record.step == "first_rules":
                seen.add((bool(postgres.scratch()), *sqlmine.clean(con=postgres.con)))

        with watching(look), mine(pooled[0], ["a\\b"]) as result:
            assert itemsets_of(result) == brute_itemsets(["a\\b"], 1)
    assert seen == {("on",), (True,)}


def test_temporary_results_behind_a_pooler(postgres, pooled):
    url, _ = pooled
    with mine(url, into=None) as result:
        with pytest.raises(sqlmine.SqlmineError, match="no column"):
            result.recommend("SELECT 1 AS other")
        result.recommend(frame(["a"]), into="offers")
        assert (len(result.rules), postgres.sql("SELECT recommendation FROM offers")) == (2, [("b",)])
    assert postgres.scratch() == []
    with psycopg.connect(url) as con:
        con.execute("SELECT 1")  # an open transaction keeps its server connection
        with mine(con, into=None) as result:
            assert len(result.rules) == 2


@pytest.mark.parametrize("pooled", ["transaction"], indirect=True)
def test_a_pooler_that_moves_the_callers_connection_is_named(postgres, pooled):
    with (
        psycopg.connect(pooled[0]) as con,
        pytest.raises(sqlmine.SqlmineError, match=r"pooler.*`into`, or a URL"),
    ):
        mine(con, into=None)
    pool = f"usename = '{postgres.user}' AND pid <> {postgres.con.info.backend_pid}"
    postgres.boss.execute(f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE {pool}")


def test_a_wide_frame(postgres):
    flags = pd.DataFrame({f"c{n}": [1, n % 2] for n in range(1_100)})
    options = {"con": postgres.con, "into": "r", "shape": "one-hot", "max_length": 1, "min_count": 2}
    assert len(sqlmine.frequent_itemsets(flags, **options).itemsets) == 550
    with pytest.raises(sqlmine.SqlmineError, match=r"too wide for PostgreSQL.*`columns`"):
        sqlmine.frequent_itemsets(flags / 2, **options)
    assert len(sqlmine.frequent_itemsets(flags / 2, **options, columns=flags.columns[:900]).itemsets) == 450


def test_arrays_of_enums_and_domains(postgres):
    postgres.sql("""
        CREATE TYPE fruit AS ENUM ('pear', 'apple'); CREATE DOMAIN sku AS INT;
        CREATE TABLE t AS SELECT '{pear,apple}'::fruit[] AS fruits, '{10,9}'::sku[] AS skus""")
    for name, pair in [("fruits", ("apple", "pear")), ("skus", (9, 10))]:
        assert pair in itemsets_of(sqlmine.frequent_itemsets("t", con=postgres.con, into="r", item=name))
    long = "SELECT 1 AS basket, UNNEST(skus) AS item FROM t"
    assert (9, 10) in itemsets_of(sqlmine.frequent_itemsets(long, con=postgres.con, into="r", **LONG))
