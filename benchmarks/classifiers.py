"""Accuracy and speed of the rule learners, beside Weka, Orange and wittgenstein on the same splits."""

from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from math import inf
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from unittest.mock import patch

import duckdb

import sqlmine
from benchmarks.choice import chosen
from benchmarks.data import DATA
from benchmarks.outside import Fit, python_peer, weka, write_arff
from benchmarks.tables import header, ratio, row, summarise
from benchmarks.timing import Timing, stopwatch
from sqlmine.engines.duckdb import DuckDB


@dataclass(frozen=True)
class Job:
    table: str
    learner: str = "accuracy"
    peer: str = ""

    @property
    def name(self):
        return f"{self.learner} {self.table} {self.peer}"


SMALL = "breast-cancer car credit-g diabetes hypothyroid iris kr-vs-kp lymphography mushroom nursery soybean"
ACCURACY = [
    Job(table) for table in f"{SMALL} tic-tac-toe vote wine-quality-red wine-quality-white zoo".split()
]
LARGE = ["bank-marketing", "adult", "connect-4"]
SPEED = [
    *(Job(table, "ripper", "JRip") for table in [*LARGE, "kddcup99-10pct"]),
    *(Job(table, "ripper", "wittgenstein") for table in LARGE[:1]),
    *(Job(table, "cn2", "orange_cn2") for table in LARGE[:1]),
    *(Job(table, "c45_rules", "PART") for table in LARGE[:1]),
    *(Job(table, "one_r", "OneR") for table in LARGE[:2]),
]
#: Seconds before a peer is stopped.
PATIENCE = {"JRip": 185, "orange_cn2": 85}
#: It learns rules by another method, so its time is shown with no ratio.
UNLIKE = "PART"


@contextmanager
def split(table):
    """A third of the rows is held out, by a hash of their numbers: some tables are sorted in cycles of three."""
    with TemporaryDirectory() as name, duckdb.connect() as con:
        folder, rows = Path(name), f"READ_PARQUET('{DATA}/tables/{table}.parquet', file_row_number = TRUE)"
        con.execute(f"SET enable_progress_bar = false; CREATE TABLE everything AS FROM {rows}").fetchall()
        for part, test in (("training", "<> 2"), ("testing", "= 2")):
            rows = (
                f"SELECT * EXCLUDE (file_row_number) FROM everything WHERE HASH(file_row_number) % 3 {test}"
            )
            con.execute(f"CREATE TABLE {part} AS {rows}; COPY {part} TO '{folder / part}.parquet'").fetchall()
            write_arff(con, part, "everything", folder / f"{part}.arff")
        yield con, folder


def ours(con, learner):
    """Its timing, and its number of statements. They are counted without the log, which would slow it."""
    fit, execute, statements = getattr(sqlmine, learner), DuckDB.execute, count()

    def counting(engine, text):
        next(statements)
        return execute(engine, text)

    with patch.object(DuckDB, "execute", counting):
        seconds = stopwatch(lambda: fit("training", con=con, target="class", into="model"))
    model = sqlmine.load("model", con=con)
    return Timing(seconds, answer=Fit(100 * model.evaluate("testing").accuracy, len(model.rules))), next(
        statements
    )


def accuracy(jobs):
    peers, learners, fits = ["JRip", "OneR"], ["ripper", "one_r", "cn2", "c45_rules"], []
    header("Accuracy % (rules)", *peers, *learners, "ripper, s")
    for job in jobs:
        with split(job.table) as (con, folder):
            timings = [*(weka(folder, name) for name in peers), *(ours(con, name)[0] for name in learners)]
        fits.append([each.answer for each in timings])
        row(job.table, *map(_score, fits[-1]), timings[len(peers)])
    means = [all(each) and Fit(*map(mean, zip(*each, strict=True))) for each in zip(*fits, strict=True)]
    if fits:
        row("**Mean**", *map(_score, means), "")


def _score(fit):
    return f"{fit.accuracy:.1f}" + f" ({round(fit.rules, 1):g})" * bool(fit.rules) if fit else None


def speed(jobs):
    fit = ("Seconds", "Accuracy % (rules)")
    header("Learner", "Table", "Rows", "Queries", *fit, "Peer", *fit, "Ratio")
    against_jrip = {}
    for job in jobs:
        with split(job.table) as (con, folder):
            (us, statements), patience = ours(con, job.learner), PATIENCE.get(job.peer, inf)
            ((rows,),) = con.sql("SELECT COUNT(*) FROM training").fetchall()
            if job.peer[0].isupper():
                peer = weka(folder, job.peer, patience)
            else:
                peer = python_peer(
                    job.peer, folder / "training.parquet", folder / "testing.parquet", patience=patience
                )
        times = None if job.peer == UNLIKE else ratio(peer, us)
        row(
            job.learner,
            job.table,
            rows,
            statements,
            us,
            _score(us.answer),
            job.peer,
            peer,
            _score(peer.answer),
            times,
        )
        against_jrip |= {job.table: times} if job.peer == "JRip" else {}
    summarise("RIPPER against JRip", against_jrip)


def main():
    accuracy(chosen(ACCURACY))
    speed(chosen(SPEED))


if __name__ == "__main__":
    main()
