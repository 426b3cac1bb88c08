"""Memory, and how quickly a job that cannot finish is refused."""

import tracemalloc
from dataclasses import dataclass
from pathlib import Path

import duckdb

import sqlmine
from benchmarks.baskets import as_text, mixed, public
from benchmarks.harness import chosen, exported, header, measure, row


@dataclass(frozen=True)
class Job:
    name: str
    lines: str
    options: dict


def copies(baskets, items):
    return f"SELECT basket, item FROM RANGE({baskets}) AS b(basket), RANGE({items}) AS i(item)"


JOBS = [
    Job("3 million lines", as_text(mixed(public("retail"), 300_000)), {"min_support": 0.001}),
    Job("30 million lines", as_text(mixed(public("retail"), 3_000_000)), {"min_support": 0.001}),
    Job("3 baskets of the same 45 items", copies(3, 45), {}),
    Job("30 copies of a 50-item basket", copies(30, 50), {}),
]


def under_one_gigabyte(path, job):
    con = duckdb.connect(Path(path).with_suffix(".duckdb"), config={"memory_limit": "1GB"})
    con.execute(f"SET enable_progress_bar = false; CREATE TABLE lines AS FROM '{path}'").fetchall()
    mine, outcome = sqlmine.association_rules, []

    def run():
        try:
            outcome.append(
                mine("lines", con=con, into="r", basket="basket", item="item", **job.options).title()
            )
        except sqlmine.BudgetError:
            outcome.append("refused")

    yield run
    tracemalloc.start()
    run()
    yield outcome[0], tracemalloc.get_traced_memory()[1] / 1e6


def main():
    header("Job, with memory_limit = 1GB", "Lines", "Seconds", "Process MB", "Python heap MB", "Outcome")
    for job in chosen(JOBS):
        with exported(job.lines) as (path, lines):
            timing = measure(under_one_gigabyte, path, job, runs=1)
            row(job.name, lines, timing, round(timing.megabytes), timing.answer[1], timing.answer[0])


if __name__ == "__main__":
    main()
