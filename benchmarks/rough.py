"""All reducts beside Desbordante's HyFD, and on a million rows with planted reducts."""

from dataclasses import dataclass

import sqlmine
from benchmarks.choice import chosen
from benchmarks.data import DATA, exported, loaded
from benchmarks.outside import python_peer
from benchmarks.tables import header, row
from benchmarks.timing import measure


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
    con = loaded(path, "t")
    mine = sqlmine.reducts
    yield lambda: mine("t", con=con, target="class", into="r")
    yield {frozenset(names) for (names,) in con.sql("SELECT attributes FROM r_reducts").fetchall()}


def main():
    """HyFD finds every functional dependency, which is more work, so there is no ratio. Both get one run."""
    header("Job", "Rows", "Reducts", "sqlmine", "Peak MB", "HyFD")
    for job in chosen([*PUBLIC, *LARGE]):
        with exported(job.rows) as (path, rows):
            us = measure(ours, path, runs=1)
            peer = python_peer("desbordante_hyfd", path, patience=120) if job in PUBLIC else None
        assert job in PUBLIC or us.answer == PLANTED
        row(job.name, rows, len(us.answer), us, round(us.megabytes), peer)


if __name__ == "__main__":
    main()
