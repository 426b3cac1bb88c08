"""All reducts beside Desbordante's HyFD, and on a million rows with planted reducts."""

from dataclasses import dataclass

import duckdb

import sqlmine
from benchmarks.harness import DATA, chosen, exported, header, measure, ratio, row, summarise
from benchmarks.outside import python_peer


@dataclass(frozen=True)
class Job:
    name: str
    rows: str


def planted(rows, seed=1):
    """Made up: 20 columns of three values. The class needs c0, c1 or its twin c18, and two of c2, c3 and c19."""
    free = ", ".join(f"CAST(HASH(n || '/{column}/{seed}') % 3 AS INT) AS c{column}" for column in range(18))
    derived = "(c1 + 1) % 3 AS c18, (c2 + c3) % 3 AS c19, (c0 + c1 * c2 + c3 * c3) % 3 AS class"
    return f"SELECT *, {derived} FROM (SELECT {free} FROM RANGE({rows}) AS r(n))"


PLANTED = {
    frozenset({"c0", one, *two})
    for one in ("c1", "c18")
    for two in [("c2", "c3"), ("c2", "c19"), ("c3", "c19")]
}
PUBLIC = [
    Job(f"reducts {name}", f"FROM '{DATA}/tables/{name}.parquet'")
    for name in ("letter", "adult", "bank-marketing", "connect-4")
]
LARGE = [Job(f"reducts planted {rows:,}", planted(rows)) for rows in (100_000, 1_000_000)]


def ours(path):
    con = duckdb.connect()
    con.execute(f"SET enable_progress_bar = false; CREATE TABLE t AS FROM '{path}'").fetchall()
    mine = sqlmine.reducts
    yield lambda: mine("t", con=con, target="class", into="r")
    yield {frozenset(names) for (names,) in con.sql("SELECT attributes FROM r_reducts").fetchall()}


def main():
    header("Job", "Rows", "Reducts", "sqlmine", "Peak MB", "HyFD", "Ratio")
    ratios = []
    for job in chosen([*PUBLIC, *LARGE]):
        with exported(job.rows) as (path, rows):
            us = measure(ours, path)
            peer = python_peer("desbordante_hyfd", path, patience=120) if job in PUBLIC else None
        assert job in PUBLIC or us.answer == PLANTED
        ratios.append(ratio(peer, us))
        row(job.name, rows, len(us.answer), us, round(us.megabytes), peer and peer.seconds, ratios[-1])
    summarise("Against HyFD", ratios)


if __name__ == "__main__":
    main()
