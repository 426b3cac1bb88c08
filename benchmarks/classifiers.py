"""Accuracy and speed of the rule learners, beside Weka, Orange and wittgenstein on the same splits."""

from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import duckdb

import sqlmine
from benchmarks.harness import DATA, chosen, header, ratio, row, stopwatch, summarise
from benchmarks.outside import Fit, python_peer, weka, write_arff
from tests.support.faults import watching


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
PATIENCE = 200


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
    fit = getattr(sqlmine, learner)
    seconds = stopwatch(lambda: fit("training", con=con, target="class", into="model"))
    model = sqlmine.load("model", con=con)
    return Fit(seconds, 100 * model.evaluate("testing").accuracy, len(model.rules))


def accuracy(jobs):
    names = ["JRip", "OneR", "ripper", "one_r", "cn2", "c45_rules"]
    header("Accuracy % (rules)", *names, "ripper, s")
    fits = []
    for job in jobs:
        with split(job.table) as (con, folder):
            fits.append(weka(folder, names[:2]) + [ours(con, learner) for learner in names[2:]])
        row(job.table, *(_score(fit.accuracy, fit.rules) for fit in fits[-1]), fits[-1][2].seconds)
    columns = zip(*fits, strict=True)
    row(
        "**Mean**",
        *(_score(mean(f.accuracy for f in each), mean(f.rules for f in each)) for each in columns),
        "",
    )


def _score(percent, rules):
    return f"{percent:.1f} ({round(rules, 1):g})" if rules else f"{percent:.1f}"


def speed(jobs):
    header(
        "Learner",
        "Table",
        "Rows",
        "Queries",
        "Seconds",
        "Accuracy % (rules)",
        "Peer",
        "Seconds",
        "Accuracy % (rules)",
        "Ratio",
    )
    against_jrip = []
    for job in jobs:
        with split(job.table) as (con, folder):
            with watching((statements := []).append):
                us = ours(con, job.learner)
            ((rows,),) = con.sql("SELECT COUNT(*) FROM training").fetchall()
            if job.peer[0].isupper():
                peer = next(iter(weka(folder, [job.peer], PATIENCE)), None)
            else:
                peer = python_peer(
                    job.peer, folder / "training.parquet", folder / "testing.parquet", patience=PATIENCE / 2
                )
        theirs = (peer.seconds, _score(*peer[1:]), ratio(peer, us)) if peer else (None, None, None)
        row(job.learner, job.table, rows, len(statements), us.seconds, _score(*us[1:]), job.peer, *theirs)
        against_jrip += [ratio(peer, us)] if job.peer == "JRip" else []
    summarise("RIPPER against JRip", against_jrip)


def main():
    accuracy(chosen(ACCURACY))
    speed(chosen(SPEED))


if __name__ == "__main__":
    main()
