import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import sqlmine
from tests.support.baskets import LONG, brute_itemsets, frame, itemsets_of
from tests.support.command import command
from tests.support.servers import free_port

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
        mine(f"postgresql://analyst:{password}@127.0.0.1:{free_port()}/shop")
    assert not any(piece in str(raised.value) for piece in ("s3", "cret", "\n"))
