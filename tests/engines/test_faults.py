"""Whatever stops a run, the previous result is whole, no scratch table remains, and the connection works."""

import signal
import subprocess
import sys
from contextlib import contextmanager
from itertools import cycle

import duckdb
import pytest

import sqlmine
from tests.support.baskets import LONG, itemsets_of, lines
from tests.support.command import command
from tests.support.databases import DuckDatabase
from tests.support.faults import failing_at, refused_at, watching

COLUMNS = {"basket": "INT", "item": "TEXT"}
# Each job runs on "lines", then on "other", where its answer differs.
JOBS = {
    "rules": lambda con, source: sqlmine.association_rules(source, con=con, into="r", **LONG),
    "one_r": lambda con, source: sqlmine.one_r(source, con=con, into="r", target="item"),
    "reducts": lambda con, source: sqlmine.reducts(source, con=con, into="r", target="item"),
    "predict": lambda con, source: sqlmine.load("m", con=con).predict(source, into="r"),
}


def contents(db):
    """Every cell, but for the ids that vary from run to run."""
    found = {}
    for name in set(db.tables()) - {"r_run", "m_run"}:
        cursor = db.con.execute(f"SELECT * FROM {name}")
        kept = [n for n, column in enumerate(cursor.description) if not column[0].endswith("_id")]
        found[name] = sorted(str([row[n] for n in kept]) for row in cursor.fetchall())
    return found


def settings_of(db):
    return db.sql("FROM duckdb_settings()" if db.dialect == "duckdb" else "SHOW ALL")


def is_in_transaction(db):
    if db.dialect == "postgres":
        return db.con.info.transaction_status.name != "IDLE"
    return db.sql("SELECT txid_current()") == db.sql("SELECT txid_current()")


def inject_at_every_statement(db, job, way, *, inside):
    """Returns how many faults were tried."""
    db.create("lines", COLUMNS, lines(["ab", "ab", "c"]))
    db.create("other", COLUMNS, lines(["abc", "abc", "d", "d"]))
    sqlmine.rule_set(con=db.con, into="m", target="item", rules="basket = 1 => a")
    job(db.con, "other")
    after = contents(db)
    job(db.con, "lines")
    before, settings = contents(db), settings_of(db)
    assert before != after
    errors = [KeyboardInterrupt, MemoryError, OSError] if way == "after" else [sqlmine.QueryError]
    for moment, error in enumerate(cycle(errors)):
        if inside:
            db.sql("BEGIN; CREATE TABLE callers AS SELECT 1 AS n")
        try:
            with failing_at(moment, error) if way == "after" else refused_at(moment) as steps:
                job(db.con, "other")
        except error as raised:
            assert "injected" in str(raised), steps
        else:
            assert len(steps) == moment, "a fault was swallowed"
            break
        if inside and (db.dialect, way) == ("duckdb", "instead"):
            db.sql("ROLLBACK")  # it has no savepoints, so a statement that fails ends the transaction
        elif inside:
            assert is_in_transaction(db) and settings_of(db) == settings, steps
            db.sql("DROP TABLE callers; COMMIT")
        now = contents(db)
        assert now in (before, after), steps
        assert not is_in_transaction(db) and settings_of(db) == settings, steps
        assert "r" in now or sqlmine.load("r", con=db.con).run.rows_read == (5 if now == before else 8)
        if now == after:
            job(db.con, "lines")
    if inside:
        db.sql("ROLLBACK")
    print(f"{moment} faults")
    return moment


EACH_WAY = [("after", False), ("after", True), ("instead", False), ("instead", True)]
# The time grows with the square of a job's statements, so the long job takes two of the ways.
CASES = [*(("predict", *how) for how in EACH_WAY), ("rules", "after", False), ("rules", "instead", True)]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "way", "inside"), [*CASES, ("one_r", "after", False), ("reducts", "after", False)]
)
def test_a_fault_at_each_statement_on_duckdb(duck, name, way, inside):
    assert inject_at_every_statement(duck, JOBS[name], way, inside=inside) > 20


@pytest.mark.slow
@pytest.mark.parametrize(("name", "way", "inside"), CASES)
def test_a_fault_at_each_statement_on_postgres(postgres, name, way, inside):
    assert inject_at_every_statement(postgres, JOBS[name], way, inside=inside) > 15


def test_a_temporary_result_that_never_arrives_leaves_nothing(duck):
    duck.create("lines", COLUMNS, lines(["ab"]))
    with failing_at(None, OSError) as steps:
        result = sqlmine.frequent_itemsets("lines", con=duck.con, **LONG)
    result.close()
    with failing_at(len(steps) - 1, OSError), pytest.raises(OSError, match="injected"):
        sqlmine.frequent_itemsets("lines", con=duck.con, **LONG)
    assert duck.tables() == ["lines"]


def check_survives(db, message):
    large = "SELECT n - n % 9 AS basket, n % 100003 AS item FROM GENERATE_SERIES(1, 3000000) AS g(n)"
    with pytest.raises(sqlmine.QueryError, match=message):
        sqlmine.association_rules(large, con=db.con, into="r", **LONG)
    assert itemsets_of(sqlmine.load("r", con=db.con))[("a", "b")] == 2


@pytest.mark.parametrize("spill", ["temp_directory = ''", "max_temp_directory_size = '1MB'"])
def test_no_memory_or_no_disk_on_duckdb(tmp_path, spill):
    db = DuckDatabase(tmp_path / "a.duckdb")
    JOBS["rules"](db.con, db.create("lines", COLUMNS, lines(["ab", "ab"])))
    db.sql(f"SET {spill}; SET memory_limit = '30MB'")
    check_survives(db, "Out of Memory")
    assert db.scratch() == []


@pytest.mark.slow
def test_no_disk_on_postgres(postgres):
    JOBS["rules"](postgres.con, postgres.create("lines", COLUMNS, lines(["ab", "ab"])))
    postgres.boss.execute(f"GRANT SET ON PARAMETER temp_file_limit TO {postgres.user}")
    postgres.sql("SET temp_file_limit = '1MB'")
    check_survives(postgres, "temp_file_limit")


ENDLESS = """SELECT MAX(a.n + b.n) AS basket, 'x' AS item
    FROM GENERATE_SERIES(1, 999999) AS a(n), GENERATE_SERIES(1, 999999) AS b(n)"""


@contextmanager
def running_command(*arguments, until):
    """The command in a process of its own, once it has logged the step `until`."""
    line = [sys.executable, "-m", "sqlmine", *arguments, "--basket", "basket", "--item", "item", "--show-sql"]
    with subprocess.Popen(
        line,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as process:
        try:
            assert any(said.startswith(f"-- {until}") for said in process.stderr)
            yield process
        finally:
            process.kill()


@pytest.mark.parametrize("engine", ["duckdb", pytest.param("postgres", marks=pytest.mark.slow)])
def test_ctrl_c_stops_a_long_query(request, tmp_path, engine):
    url = request.getfixturevalue("postgres").url if engine == "postgres" else str(tmp_path / "a.duckdb")
    with running_command("rules", ENDLESS, "--db", url, "--into", "r", until="describe") as process:
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(0.5)
        process.send_signal(signal.SIGINT)
        assert (process.communicate(timeout=30)[1].splitlines()[-1], process.returncode) == (
            "Interrupted.",
            130,
        )
    assert list(tmp_path.iterdir()) == []


KILLED = """
import logging, os, sys, sqlmine
handler = logging.Handler()
handler.emit = lambda record: record.step == sys.argv[2] and os._exit(9)
logging.getLogger("sqlmine.sql").addHandler(handler)
logging.getLogger("sqlmine.sql").setLevel(logging.DEBUG)
sqlmine.association_rules("SELECT 1 AS basket, 'z' AS item", con=sys.argv[1], into="r", basket="basket", item="item")
"""


@pytest.mark.parametrize("engine", ["duckdb", pytest.param("postgres", marks=pytest.mark.slow)])
def test_after_a_kill(request, tmp_path, engine):
    db = request.getfixturevalue("postgres") if engine == "postgres" else DuckDatabase(tmp_path / "a.duckdb")
    url = getattr(db, "url", str(tmp_path / "a.duckdb"))
    JOBS["rules"](db.con, db.create("lines", COLUMNS, lines(["ab", "ab"])))
    db.create(lookalike := "sqlmine_0123456789ab_1_rules", COLUMNS, [])
    before = db.tables()
    if engine == "duckdb":
        db.con.close()
    assert subprocess.run([sys.executable, "-c", KILLED, url, "publish"]).returncode == 9
    if engine == "duckdb":
        db = DuckDatabase(url)
    assert itemsets_of(sqlmine.load("r", con=db.con))[("a", "b")] == 2
    left = sorted(set(db.tables()) - set(before))
    assert left and command(f"clean --db {url} --dry-run").stdout.split() == left == sqlmine.clean(con=db.con)
    assert db.tables() == before
    db.sql(f"DROP TABLE {lookalike}")


@pytest.mark.slow
def test_clean_spares_a_run_in_progress(postgres):
    postgres.create("lines", COLUMNS, lines(["ab", "ab"]))
    seen = []

    def clean(record):
        if record.step == "first_rules":
            seen.append((bool(postgres.scratch()), sqlmine.clean(con=postgres.con)))

    with watching(clean), JOBS["rules"](postgres.url, "lines"):
        assert seen == [(True, [])]


def test_a_source_that_changes_gives_counts_that_agree(db):
    db.create("lines", COLUMNS, lines(["ab"] * 3))
    other = db.con.cursor() if db.dialect == "duckdb" else db.boss
    table = "lines" if db.dialect == "duckdb" else f"{db.user}.lines"
    numbers = iter(range(10, 10_000))

    def insert(_):
        other.execute(f"INSERT INTO {table} VALUES ({(n := next(numbers))}, 'a'), ({n}, 'b')")

    with watching(insert):
        rules = JOBS["rules"](db.con, "lines")
        model = sqlmine.one_r("lines", con=db.con, into="m", target="item", columns="basket")
    assert set(itemsets_of(rules).values()) == {rules.run.summary["baskets"]} == {rules.run.rows_read / 2}
    assert model.rules.covered.sum() == model.run.rows_read == sum(model.run.summary["class_sizes"])


def test_a_locked_file_gives_one_line(tmp_path):
    with duckdb.connect(tmp_path / "a.duckdb"):
        line = [sys.executable, "-m", "sqlmine", "list", "--db", tmp_path / "a.duckdb"]
        (said,) = subprocess.run(line, stderr=subprocess.PIPE, text=True).stderr.splitlines()
    assert "Cannot open the DuckDB file" in said and "lock" in said
