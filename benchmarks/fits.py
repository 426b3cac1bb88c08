"""One fit of one of our learners, on the same split as its peers get."""

from contextlib import contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import duckdb

import sqlmine
from benchmarks.outside import Fit, write_arff
from benchmarks.timing import Timing, stopwatch
from sqlmine.engines.base import Engine


@contextmanager
def split(rows, seed=1):
    """A third of the rows is held out, by a hash of their numbers: some tables are sorted in cycles of three."""
    with TemporaryDirectory() as name, duckdb.connect() as con:
        folder = Path(name)
        con.execute(f"SET enable_progress_bar = false; CREATE TABLE everything AS {rows}").fetchall()
        for part, test in (("training", "<> 2"), ("testing", "= 2")):
            chosen = f"FROM everything WHERE HASH(rowid + {(seed - 1) * 10**9}) % 3 {test}"
            con.execute(
                f"CREATE TABLE {part} AS {chosen}; COPY {part} TO '{folder / part}.parquet'"
            ).fetchall()
            write_arff(con, part, "everything", folder / f"{part}.arff")
        yield con, folder


def ours(con, learner, source="training", /, **options):
    """Its timing, and its number of statements. They are counted without the log, which would slow it."""
    fit, running, statements = getattr(sqlmine, learner), Engine.running, count()

    def counting(*arguments):
        next(statements)
        return running(*arguments)

    with patch.object(Engine, "running", counting):
        seconds = stopwatch(lambda: fit(source, con=con, target="class", into="model", **options))
    model = sqlmine.load("model", con=con)
    has_test = source == "training" and learner != "cross_validate"
    accuracy = 100 * model.evaluate("testing").accuracy if has_test else None
    rules = None if learner == "cross_validate" else len(model.rules)
    return Timing(seconds, answer=Fit(accuracy, rules)), next(statements)


def score(fit):
    if not fit:
        return None
    accuracy = "–" if fit.accuracy is None else f"{fit.accuracy:.1f}"
    return accuracy + (f" ({round(fit.rules, 1):,g})" if fit.rules else "")
