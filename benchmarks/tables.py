"""Print the comparisons as Markdown."""

import statistics
from math import inf
from typing import NamedTuple

from benchmarks.timing import Timing

_waiting = []


class Ratio(NamedTuple):
    """How many times faster sqlmine is: at least so many, if the peer was stopped."""

    times: float
    is_a_bound: bool = False

    def __str__(self):
        return f"{'over ' * self.is_a_bound}{self.times:.2f}×"


def ratio(theirs, ours):
    if ours.fate or theirs.seconds == inf:
        return None
    return Ratio(theirs.seconds / ours.seconds, is_a_bound=bool(theirs.fate))


def header(*names):
    """It waits for the first row, so that a table with no chosen job is left out."""
    _waiting[:] = ["", _line(names), "|---|" + "--:|" * (len(names) - 1)]


def row(*cells):
    print(*_waiting, _line(cells), sep="\n", flush=True)
    _waiting.clear()


def _line(cells):
    return "| " + " | ".join(map(_cell, cells)) + " |"


def _cell(value):
    match value:
        case Timing(fate="stopped"):
            return f"stopped at {value.seconds:.0f}"
        case Timing():
            return value.fate or _cell(value.seconds)
        case float():
            return f"{value:.2f}"
        case int():
            return f"{value:,}"
    return "–" if value is None else str(value)


def summarise(label, ratios, doubtful=()):
    """`ratios` is by job. On the `doubtful` jobs one of the peers did not finish."""
    known = {job: each for job, each in ratios.items() if each}
    if not known:
        return
    print(f"\n{label}: geometric mean {_mean(known.values())}, least {min(known.values())}.")
    if left_out := [job for job in ratios if job not in known]:
        print(f"No peer finished, so there is no ratio, on: {'; '.join(left_out)}.")
    if doubtful and (sure := [each for job, each in known.items() if job not in doubtful]):
        print(f"One peer did not finish on: {'; '.join(doubtful)}. Otherwise the mean is {_mean(sure)}.")


def _mean(ratios):
    return Ratio(
        statistics.geometric_mean(each.times for each in ratios), any(each.is_a_bound for each in ratios)
    )
