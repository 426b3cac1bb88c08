"""Time contenders one after another, each in a process of its own, and print the comparison."""

import multiprocessing
import os
import re
import statistics
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

DATA = Path(os.environ.get("SQLMINE_DATA", Path(__file__).parents[2] / "shared" / "data"))


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float
    answer: object


def measure(prepare, *arguments, runs=3, patience=None):
    """The best of `runs`, or None if the first outlasts `patience` seconds or the process dies.

    `prepare(*arguments)` is a generator. It yields the function to time, then the answer to compare.
    """
    receiver, sender = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.get_context("spawn").Process(
        target=_work, args=(sender, prepare, arguments, runs)
    )
    process.start()
    sender.close()
    try:
        receiver.recv()
        if not receiver.poll(patience):
            return None
        receiver.recv()
        return receiver.recv()
    except EOFError:
        return None
    finally:
        process.kill()
        process.join()


def _work(sender, prepare, arguments, runs):
    steps = prepare(*arguments)
    timed = next(steps)
    sender.send("ready")
    seconds = [stopwatch(timed)]
    sender.send("ran once")
    # A long run varies little, so it is repeated less.
    seconds += [stopwatch(timed) for run in range(2, runs + 1) if run * seconds[0] < 12]
    # getrusage would report the parent's peak too.
    peak = int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024
    sender.send(Timing(min(seconds), peak, next(steps, None)))


def stopwatch(function):
    started = time.perf_counter()
    function()
    return time.perf_counter() - started


def fastest(timings):
    return min(filter(None, timings), key=lambda timing: timing.seconds, default=None)


class Ratio(float):
    """How many times faster sqlmine is."""


def ratio(theirs, ours):
    return theirs and Ratio(theirs.seconds / ours.seconds)


def is_chosen(name):
    """Whether it holds one of the words on the command line, if there are any."""
    return not sys.argv[1:] or any(word in name for word in sys.argv[1:])


def chosen(jobs):
    return [job for job in jobs if is_chosen(job.name)]


@contextmanager
def exported(query):
    """A query's rows in a Parquet file, so that every contender starts from the same ones."""
    with TemporaryDirectory() as folder, duckdb.connect() as con:
        path = Path(folder, "rows.parquet")
        ((rows,),) = con.execute(f"SET enable_progress_bar = false; COPY ({query}) TO '{path}'").fetchall()
        con.close()
        yield path, rows


def header(*names):
    print()
    row(*names)
    print("|---|" + "--:|" * (len(names) - 1))


def row(*cells):
    print("| " + " | ".join(map(_cell, cells)) + " |", flush=True)


def _cell(value):
    if isinstance(value, Timing):
        value = value.seconds
    if isinstance(value, float):
        return f"{value:.2f}" + "×" * isinstance(value, Ratio)
    return f"{value:,}" if isinstance(value, int) else "–" if value is None else value


def summarise(label, ratios):
    if ratios := list(filter(None, ratios)):
        print(
            f"\n{label}: geometric mean {statistics.geometric_mean(ratios):.2f}×, least {min(ratios):.2f}×\n"
        )
