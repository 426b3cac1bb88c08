"""The bits needed to send a set of rules and its exceptions (Quinlan, 1995), for RIPPER and C4.5rules.

Counts may be numbers, or arrays of them to price many sets at once.
"""

from functools import cache
from math import log2
from typing import Any

import numpy as np

type Counts = Any
_TINY = 1e-300


def subset_bits(total: Counts, chosen: Counts, expected: Counts) -> Counts:
    """To name `chosen` of `total` things, when `expected` of them were expected."""
    chance = np.minimum(expected / np.maximum(total, 1e-9), 1 - 1e-12)
    return -chosen * np.log2(np.maximum(chance, _TINY)) - (total - chosen) * np.log2(1 - chance)


@cache
def theory_bits(conditions: int, possible: int) -> float:
    """To send one rule. Halved, since many conditions say much the same."""
    if not conditions:
        return 0
    length = log2(conditions) + (2 * log2(log2(conditions)) if conditions > 1 else 0)
    return float(length + subset_bits(possible, conditions, conditions)) / 2


def set_bits(labels: Counts, chosen: Counts) -> Counts:
    """To name a set among some labels: its size, and then its members."""
    return np.log2(labels) + _entropy_bits(chosen, labels)


def information_bits(hits: Counts, rows: Counts, all_hits: Counts, all_rows: Counts) -> Counts:
    """What is saved in naming all the hits, by knowing how many are among some of the rows."""
    return (
        _entropy_bits(all_hits, all_rows)
        - _entropy_bits(hits, rows)
        - _entropy_bits(all_hits - hits, all_rows - rows)
    )


def _entropy_bits(chosen: Counts, total: Counts) -> Counts:
    """To name `chosen` of `total` things, when their number is known."""
    return _times_log(total) - _times_log(chosen) - _times_log(total - chosen)


def _times_log(count: Counts) -> Counts:
    return count * np.log2(np.maximum(count, _TINY))


def exception_bits(
    rows: float, covered: Counts, false_positives: Counts, false_negatives: Counts, expected: float
) -> Counts:
    """To name the errors of a set of rules. `expected` is the share of them expected to be false positives."""
    uncovered, errors = rows - covered, false_positives + false_negatives
    covers_most = covered > uncovered
    return (
        log2(rows + 1)
        + subset_bits(covered, false_positives, np.where(covers_most, expected * errors, false_positives))
        + subset_bits(
            uncovered, false_negatives, np.where(covers_most, false_negatives, (1 - expected) * errors)
        )
    )
