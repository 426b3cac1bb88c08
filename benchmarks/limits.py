"""Memory and time on the shapes that break miners, at two sizes; quick refusals; and how soon Ctrl-C is obeyed."""

import logging
import signal
import time
import tracemalloc
from dataclasses import dataclass
from pathlib import Path

import duckdb

import sqlmine
from benchmarks.baskets import as_text, catalogue, journey, mixed, public
from benchmarks.choice import chosen, is_chosen
from benchmarks.data import exported
from benchmarks.rough import planted
from benchmarks.tables import header, row
from benchmarks.timing import measure, stopwatch
from tests.engines.test_faults import ENDLESS, running_command
from tests.support.servers import connect_server_settings, free_port, postgres_server, spark_session

LONG = {"basket": "basket", "item": "item"}


@dataclass(frozen=True)
class Job:
    name: str
    rows: str
    options: dict
    function: str = "association_rules"


def copies(baskets, items):
    return f"SELECT basket, item FROM RANGE({baskets}) AS b(basket), RANGE({items}) AS i(item)"


def wide(rows, columns):
    cells = ", ".join(f"CAST(HASH(n || '/{column}') % 10 AS INT) AS c{column}" for column in range(columns))
    return f"SELECT *, c1 < 5 AND c2 > 2 AS class FROM (SELECT {cells} FROM RANGE({rows}) AS r(n))"


def shapes(scale):
    """All made up. Scale 10 is ten times the usual size."""
    retail, items = mixed(public("retail"), 30_000 * scale), catalogue(20_000 * scale, 50_000 * scale)
    noisy = f"""
        SELECT * REPLACE (IF(HASH(x) % 20 = 0, c4, CAST(c0 = 1 AND x > 0.3 AS INT)) AS class)
        FROM (SELECT *, HASH(ROW_NUMBER() OVER ()) % 1000000007 / 1e9 AS x FROM ({planted(100_000 * scale)}))"""
    return [
        Job(
            "order lines, text keys",
            as_text(mixed(public("retail"), 300_000 * scale)),
            {**LONG, "min_support": 0.001},
        ),
        Job(f"{20_000 * scale:,} items", items, {**LONG, "min_count": 5}),
        Job(
            f"the same, and a basket of {5_000 * scale:,}",
            f"({items}) UNION ALL SELECT -1, * FROM RANGE({5_000 * scale})",
            {**LONG, "min_count": 5},
        ),
        Job(
            "an item in every basket",
            f"({retail}) UNION SELECT basket, -1 FROM ({retail})",
            {**LONG, "min_support": 0.001},
        ),
        Job(
            f"{100 * scale:,} one-hot columns",
            f"SELECT COLUMNS('c[0-9]') = 0 FROM ({wide(10_000, 100 * scale)})",
            {"shape": "one-hot", "min_support": 0.05},
        ),
        Job(f"ripper, {100 * scale:,} columns", wide(10_000, 100 * scale), {"target": "class"}, "ripper"),
        Job(
            f"a greedy reduct, {100 * scale:,} columns",
            wide(10_000, 100 * scale),
            {"target": "class", "method": "greedy"},
            "reducts",
        ),
        Job(
            "ripper, a number and a label for each row",
            f"SELECT *, 'label ' || x AS remark FROM ({noisy})",
            {"target": "class"},
            "ripper",
        ),
    ]


HOUSEHOLDS = journey("household_id")
PAIRS = Job(
    "Complete Journey by household, pairs",
    HOUSEHOLDS,
    {**LONG, "min_support": 0.01, "max_length": 2},
    "frequent_itemsets",
)
REFUSED = [
    Job(
        "Complete Journey by household, any length",
        HOUSEHOLDS,
        {**LONG, "min_support": 0.01},
        "frequent_itemsets",
    ),
    Job("3 baskets of the same 45 items", copies(3, 45), LONG),
    Job("30 copies of a 50-item basket", copies(30, 50), LONG),
    Job("3 baskets of the same 50,000 items", copies(3, 50_000), LONG),
    Job("every reduct of 60 random columns", wide(1_000, 60), {"target": "c0"}, "reducts"),
]


def under_one_gigabyte(path, job):
    logging.disable(logging.WARNING)
    con = duckdb.connect(Path(path).with_suffix(".duckdb"), config={"memory_limit": "1GB"})
    con.execute(f"SET enable_progress_bar = false; CREATE TABLE t AS FROM '{path}'").fetchall()
    mine, outcome = getattr(sqlmine, job.function), []

    def run():
        try:
            outcome.append(
                mine("t", con=con, into="r", **job.options)
                .title()
                .split(";")[0]
                .split(" from ")[0]
                .split(" and ")[0]
            )
        except sqlmine.BudgetError:
            outcome.append("refused")

    yield run
    if job in REFUSED:
        yield outcome[0], None
    tracemalloc.start()
    run()
    yield outcome[0], tracemalloc.get_traced_memory()[1] / 1e6


def seconds_to_stop(url, source=ENDLESS):
    with running_command("rules", source, "--db", url, "--into", "r", until="describe") as process:
        time.sleep(3)
        process.send_signal(signal.SIGINT)
        seconds = stopwatch(lambda: process.communicate(timeout=60))
        assert process.returncode == 130
        return seconds


def interrupts():
    header("Engine", "Seconds from Ctrl-C until the command has tidied up and ended")
    row("DuckDB", seconds_to_stop(":memory:"))
    with postgres_server() as url:
        row("PostgreSQL", seconds_to_stop(url))
    with spark_session("local[2]", **connect_server_settings(port := free_port())) as spark:
        endless = "SELECT MAX(XXHASH64(id)) AS basket, 'x' AS item FROM RANGE(1000000000000000)"
        row("Spark Connect", seconds_to_stop(f"sc://127.0.0.1:{port}", endless))
        assert not spark.sparkContext.statusTracker().getActiveJobsIds()


def main():
    header("Job, with memory_limit = 1GB", "Rows", "Seconds", "Process MB", "Python heap MB", "Outcome")
    for job in chosen(
        [*(job for pair in zip(shapes(1), shapes(10), strict=True) for job in pair), PAIRS, *REFUSED]
    ):
        with exported(job.rows) as (path, rows):
            timing = measure(under_one_gigabyte, path, job, runs=1, patience=90)
        outcome, heap = timing.answer or (None, None)
        row(job.name, rows, timing, timing.megabytes and round(timing.megabytes), heap, outcome)
    if is_chosen("Ctrl-C"):
        interrupts()


if __name__ == "__main__":
    main()
