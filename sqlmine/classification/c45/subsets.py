"""C4.5rules, step 3: the subset of one class's rules that has the least description length."""

from collections.abc import Mapping, Sequence
from math import lgamma, log
from random import Random

import numpy as np
from numpy.typing import NDArray

from sqlmine.classification.description_length import exception_bits
from sqlmine.sources.tables.examples import UNIT

_EXHAUSTIVE_UP_TO = 10

#: Each list of rules that some rows match, with their weight and that of the wrong ones. See count_patterns.sql.
type Patterns = Sequence[tuple[list[int], int, int]]


def log2_factorial(n: int) -> float:
    return lgamma(n + 1) / log(2)


def best_subset(
    patterns: Patterns, whole: tuple[int, int], bits: Mapping[int, float], chance: Random
) -> list[int]:
    """Try every subset of a few rules. With more, climb from eleven random ones.

    `whole` is the weight of all the rows and of those of other classes, and `bits` prices each rule.
    """
    subset = _Subset(patterns or [([], 0, 0)], whole, bits)
    visited = [(subset.costs()[0], subset.is_member.copy())]
    if len(bits) <= _EXHAUSTIVE_UP_TO:
        for step in range(1, 2 ** len(bits)):  # a Gray code visits them all, one flip at a time
            subset.flip((step & -step).bit_length() - 1)
            visited.append((subset.costs()[0], subset.is_member.copy()))
    else:
        for tenths in range(11):
            for rule in np.flatnonzero(subset.is_member ^ [chance.random() < tenths / 10 for _ in bits]):
                subset.flip(int(rule))
            while best := int((costs := subset.costs()).argmin()):
                subset.flip(best - 1)
            visited.append((costs[0], subset.is_member.copy()))
    _, is_chosen = min(visited, key=lambda entry: entry[0])
    return [rule for rule, is_in in zip(bits, is_chosen, strict=True) if is_in]


class _Subset:
    """It knows what adding or removing each rule would cost. Weights come in pairs: all rows, and the wrong ones."""

    def __init__(self, patterns: Patterns, whole: tuple[int, int], bits: Mapping[int, float]) -> None:
        places = {rule: place for place, rule in enumerate(bits)}
        self._rules_of = [np.array([places[rule] for rule in matched], int) for matched, *_ in patterns]
        self._weights = np.array([weights for _, *weights in patterns])
        self._sizes = np.array([*map(len, self._rules_of)])
        rules = np.concatenate(self._rules_of)
        by_rule = np.arange(len(patterns)).repeat(self._sizes)[rules.argsort(kind="stable")]
        self._patterns_of = np.split(by_rule, np.bincount(rules, minlength=len(bits)).cumsum())
        self._bits, self.is_member = np.array([*bits.values()]), np.zeros(len(bits), bool)
        # For each pattern: how many members match it, and the sum of their places, which names a sole one.
        self._holders, self._holder = np.zeros((2, len(patterns)), int)
        self._whole, self._covered = np.array(whole), np.zeros(2, np.int64)
        # What each rule would cover, or uncover, if it were flipped.
        self._at_stake = np.array([self._weights[own].sum(axis=0) for own in self._patterns_of[:-1]])

    def flip(self, rule: int) -> None:
        sign = -1 if self.is_member[rule] else 1
        own = self._patterns_of[rule]
        stake = self._at_stake[rule].copy()
        others = self._holders[own] - self.is_member[rule]
        other = self._holder[own] - rule * self.is_member[rule]
        alone, shared = own[others == 0], others == 1
        affected = np.concatenate([other[shared], *(self._rules_of[pattern] for pattern in alone)])
        weights = np.concatenate(
            [self._weights[own[shared]], self._weights[alone].repeat(self._sizes[alone], axis=0)]
        )
        for side in range(2):
            np.subtract.at(self._at_stake[:, side], affected, sign * weights[:, side])
        self._at_stake[rule] = stake
        self._covered += sign * stake
        self._holders[own] += sign
        self._holder[own] += sign * rule
        self.is_member[rule] = sign > 0

    def costs(self) -> NDArray[np.float64]:
        """The description length as things stand, and then after flipping each rule."""
        signs, size = np.append(0, 1 - 2 * self.is_member), int(self.is_member.sum())
        covered, wrong = ((self._covered + signs[:, None] * np.vstack([(0, 0), self._at_stake])) / UNIT).T
        orderings = np.array([log2_factorial(max(size + step, 0)) for step in (0, 1, -1)])[signs]
        theory = self._bits[self.is_member].sum() + signs * np.append(0, self._bits) - orderings
        rows, negatives = self._whole / UNIT
        costs = theory / 2 + exception_bits(rows, covered, wrong, rows - negatives - covered + wrong, 0.5)
        # A rule that would cover nothing new is never worth adding, whatever the count of orderings says.
        is_idle = (signs > 0) & (np.append(0, self._at_stake[:, 0]) == 0)
        return np.asarray(np.where(is_idle, np.inf, costs.round(6)))
