"""The connection is left as it was found, after Ctrl-C at any instant and beside other threads."""

import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from random import Random

import duckdb
import pytest

import sqlmine
from sqlmine.engines.turns import turn
from tests.engines.test_faults import COLUMNS, ENDLESS, is_in_transaction, settings_of
from tests.support.baskets import LONG, brute_itemsets, frame, itemsets_of, lines
from tests.support.faults import watching

PRESSER = """
import os, signal, sys, time
for delay in sys.stdin:
    time.sleep(float(delay))
    os.kill(os.getppid(), signal.SIGINT)
"""


@pytest.fixture
def press_ctrl_c(request):
    """From another process, after so many seconds."""
    before = signal.getsignal(signal.SIGINT)  # PySpark's, once a session has started
    signal.signal(
        signal.SIGINT, handler := before if "spark" in request.fixturenames else signal.default_int_handler
    )
    with subprocess.Popen([sys.executable, "-c", PRESSER], stdin=subprocess.PIPE, text=True) as presser:
        yield lambda delay: print(delay, file=presser.stdin, flush=True)
    assert signal.signal(signal.SIGINT, before) is handler


def mine(con, source="lines", into="r"):
    return sqlmine.frequent_itemsets(source, con=con, into=into, **LONG)


@pytest.mark.slow
@pytest.mark.parametrize(("inside", "presses"), [(False, 150), (True, 50)])
def test_ctrl_c_at_random_instants(db, press_ctrl_c, inside, presses):
    db.create("lines", COLUMNS, lines(["ab", "ab", "c"]))
    mine(db.con)
    seconds, tables, settings, chance = mine(db.con).run.seconds, db.tables(), settings_of(db), Random(1)
    for number in range(presses):
        if inside:
            db.sql(f"BEGIN; INSERT INTO lines VALUES ({number + 10}, NULL)")
        with pytest.raises(KeyboardInterrupt):
            press_ctrl_c(chance.uniform(0.001, 1.5 * seconds))
            mine(db.con)
            time.sleep(2 + 2 * seconds)
            press_ctrl_c(0)  # after the run, Python itself loses one that lands in a finaliser
            time.sleep(30)
        assert (is_in_transaction(db), settings_of(db), db.tables()) == (inside, settings, tables)
        if inside:
            db.sql("COMMIT")
        assert itemsets_of(sqlmine.load("r", con=db.con)) == brute_itemsets(["ab", "ab", "c"], 1)
    assert db.count("lines") == 5 + inside * presses


def test_a_second_ctrl_c_cancels_within_duckdbs_transaction(duck, press_ctrl_c):
    duck.sql("BEGIN")
    with pytest.raises(KeyboardInterrupt):
        press_ctrl_c(1)
        press_ctrl_c(0.2)
        mine(duck.con, ENDLESS)
    duck.sql("ROLLBACK")
    assert duck.tables() == []


@pytest.mark.slow
def test_threads_take_turns(db):
    jobs = {f"r{n}": ["ab"] * n + ["abc"] for n in range(6)}
    with ThreadPoolExecutor(3) as pool:
        found = pool.map(lambda name: itemsets_of(mine(db.con, frame(jobs[name]), name)), jobs)
        assert list(found) == [brute_itemsets(baskets, 1) for baskets in jobs.values()]
    assert not is_in_transaction(db)


def test_threads_that_read_each_others_outputs_do_not_hang():
    cons, meeting = [duckdb.connect(), duckdb.connect()], threading.Barrier(2)
    outputs = [
        sqlmine.rule_set(con=con, target="y", rules="basket = 0 => a").predict(frame(["ab"])) for con in cons
    ]

    def cross(output, con):
        with turn(con):
            meeting.wait()
            try:
                return len(mine(con, output).itemsets)
            except sqlmine.SqlmineError as error:
                return "one after the other" in str(error)

    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(cross, outputs, cons[::-1])) == [True, 3]


@pytest.mark.slow
def test_ctrl_c_cancels_a_spark_job(spark, press_ctrl_c):
    endless = "SELECT id AS basket, 1 AS item FROM RANGE(0, 4000000000000, 1, 1) WHERE XXHASH64(id) = 5"
    tracker = spark.con.sparkContext.statusTracker()
    with (
        watching(lambda record: record.step == "describe" and press_ctrl_c(3)),
        pytest.raises(KeyboardInterrupt),
    ):
        mine(spark.con, endless)
    assert any(not tracker.getActiveJobsIds() or time.sleep(0.1) for _ in range(50))
