"""Time contenders by turns, each in a process of its own, so that a slow minute of the machine falls on them all."""

import multiprocessing
import re
import time
from contextlib import ExitStack, closing
from dataclasses import dataclass
from math import inf
from pathlib import Path

from benchmarks.choice import IS_QUICK

RUNS = 2 if IS_QUICK else 3


@dataclass(frozen=True)
class Timing:
    """The best run. If its `fate` is "stopped", `seconds` is the limit that it passed."""

    seconds: float = inf
    megabytes: float | None = None
    answer: object = None
    #: "stopped", "crashed" or "absent", if it did not finish.
    fate: str | None = None


def fastest(timings):
    """One that was stopped before the others finished might have beaten them, so its limit stands."""
    return min(timings, key=lambda timing: timing.seconds)


def race(entries, *, runs=RUNS, patience=inf):
    """The `Timing` of each entry: a list of its ways, each a generator function and its arguments.

    The generator yields the function to time, then the answer to compare. Every entry gets the same number of runs,
    and a run is stopped after `patience` seconds. A way drops out once it takes twice as long as its entry's best.
    """
    with ExitStack() as stack:
        ways = {
            name: [stack.enter_context(closing(_Runner(*way))) for way in own]
            for name, own in entries.items()
        }
        for _ in range(runs):
            for own in ways.values():
                for runner in own:
                    limit = 2 * min(each.best for each in own) + 0.2
                    if limit < runner.best < inf:
                        runner.finish()
                    runner.run(min(patience, limit))
        return {name: fastest([runner.finish() for runner in own]) for name, own in ways.items()}


def measure(prepare, *arguments, **options):
    return race({"alone": [(prepare, *arguments)]}, **options)["alone"]


def stopwatch(function):
    started = time.perf_counter()
    function()
    return time.perf_counter() - started


class _Runner:
    """Its process starts with its first run, and waits between runs."""

    def __init__(self, prepare, *arguments):
        self.best, self._outcome = inf, None
        self._pipe, self._other_end = multiprocessing.Pipe()
        self._process = multiprocessing.get_context("spawn").Process(
            target=_work, args=(self._other_end, prepare, arguments)
        )

    def run(self, patience):
        if self._outcome:
            return
        try:
            if not self._process.pid:
                self._process.start()
                self._other_end.close()
                self._pipe.recv()
            self._pipe.send("run")
            # One that has finished before is waited for, since its answer is still to be checked.
            if self._pipe.poll(patience if patience < inf == self.best else None):
                self.best = min(self.best, self._pipe.recv())
            else:
                self._end(Timing(patience, fate="stopped"))
        except EOFError, ConnectionError:
            self._end(Timing(fate="crashed"))

    def finish(self):
        if not self._outcome:
            self._pipe.send("finish")
            self._end(Timing(self.best, *self._pipe.recv()))
        return self._outcome

    def _end(self, outcome):
        self._outcome = outcome
        self.close()

    def close(self):
        if self._process.pid:
            self._process.kill()
            self._process.join()


def _work(pipe, prepare, arguments):
    steps = prepare(*arguments)
    timed = next(steps)
    pipe.send("ready")
    while pipe.recv() == "run":
        pipe.send(stopwatch(timed))
    # getrusage would report the parent's peak too.
    peak = int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024
    pipe.send((peak, next(steps, None)))
