"""Grow a rule on the growing set by FOIL's information gain, and prune it on the pruning set.

Both sets are counted at each step. So in a large table, whose pruning set can be trusted, growing stops once a few
conditions in a row would be pruned away.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sqlmine.classification.counting.buckets import Buckets, Covered
from sqlmine.classification.counting.extensions import TIE, Offers, Wish, extend
from sqlmine.classification.counting.questions import Floats, Integers
from sqlmine.classification.counting.searches import Search
from sqlmine.classification.keywords import RipperOptions
from sqlmine.classification.model.conditions import Conjunction, covers
from sqlmine.classification.ripper.costs import Owned
from sqlmine.engines.expressions import all_of, array, case, fails, first_true
from sqlmine.engines.queries import Relation, Sql, sql
from sqlmine.sources.tables.examples import UNIT, Examples

_PATIENCE = 3


class Tally(NamedTuple):
    """The weights that a rule covers: of the growing set's positives and negatives, and of the pruning set's."""

    positives: int
    negatives: int
    p: int
    n: int

    @classmethod
    def of(cls, weights: Integers) -> Tally:
        """From the weight of each of the `Kinds`, in the growing set and then in the pruning set."""
        (positives, *negatives), (p, *n) = weights.reshape(2, -1).tolist()
        return cls(positives, sum(negatives), p, sum(n))


class Kinds(NamedTuple):
    """The positives are kind 0. Other classes are of one kind if their rows weigh alike."""

    of_row: Sql
    evidence: list[float]

    @classmethod
    def of(cls, examples: Examples, positive: int) -> Kinds:
        negatives = defaultdict(list)
        for label, evidence in enumerate(examples.evidence):
            if label != positive:
                negatives[evidence].append(label)
        tests = [sql("label IN ($labels)", labels=tuple(own)) for own in [[positive], *negatives.values()]]
        return cls(first_true(tests[:-1]), [examples.evidence[positive], *negatives])


class Split(NamedTuple):
    """Those of some rows that are in use, as a growing set and a pruning set, for the rules of one class."""

    rows: Relation
    is_used: Sql
    is_growing: Sql
    kinds: Kinds

    def covered(self, test: Sql) -> Covered:
        size = len(self.kinds.evidence)
        kind = sql("$kind + $set", kind=self.kinds.of_row, set=case([(self.is_growing, 0)], size))
        return Covered(
            self.rows, all_of([self.is_used, test]), kind, np.array(self.kinds.evidence + [0] * size)
        )


#: The worth of a prefix, from what it covers and what there is.
type Worth = Callable[[Tally, Tally], float]


def laplace(own: Tally, _: Tally) -> float:
    return (own.p + UNIT) / (own.p + own.n + 2 * UNIT)


def papers_measure(own: Tally, _: Tally) -> float:
    return (own.p - own.n) / (own.p + own.n) if own.p + own.n else -1


def accuracy(own: Tally, whole: Tally) -> float:
    return (own.p + whole.n - own.n) / (whole.p + whole.n)


def _precision(own: Tally, _: Tally) -> float:
    """Smoothed towards 0, since the other measures rise as a hopeless rule shrinks."""
    return own.p / (own.p + own.n + 2 * UNIT)


def foil_gain(offers: Offers, before: Integers) -> Floats:
    """JRip's form, which adds one row above and below each ratio. A set's gain is less the share that its bits take."""
    growing, whole = offers.counts[: len(before) // 2], Tally.of(before)
    positives, purity = growing[0], (growing[0] + UNIT) / (growing.sum(axis=0) + UNIT)
    purity_before = (whole.positives + UNIT) / (whole.positives + whole.negatives + UNIT)
    gain = positives / UNIT * np.log2(purity / purity_before) * np.maximum(offers.surplus, 0)
    return np.asarray(np.where(gain > TIE, gain, -np.inf))


@dataclass(frozen=True)
class Grower:
    buckets: Buckets
    options: RipperOptions

    def grow_and_prune(
        self, rows: Split, start: Conjunction, worth: Worth, worth_if_empty: Worth
    ) -> Search[Owned]:
        """Ties go to the first attribute by name, the smaller value, and >= before <=."""
        rule, tallies = start, (yield from _prefixes(rows, start)) if start else []
        wish = Wish(label=0, sets_for=[0] if self.options.label_sets else [])
        while len(rule) != self.options.max_conditions and (not tallies or tallies[-1].negatives):
            weight = sum(tallies[-1]) if tallies else None
            found = yield from extend(self.buckets, rows.covered(covers(rule)), weight, wish, foil_gain)
            tallies, offers = tallies or [Tally.of(found.histogram.whole)], found.offers
            if (most := found.worth.max(initial=0)) == 0:
                break
            best = min(
                np.flatnonzero(found.worth >= most - TIE), key=lambda n: (offers.sizes[n], offers.buckets[n])
            )
            if (tally := Tally.of(offers.counts[:, best])).positives < self.options.min_coverage * UNIT:
                break
            rule, tallies = (*rule, found.condition(int(best))), [*tallies, tally]
            useful = min(
                _best_length(tallies, worth, worth_if_empty), _best_length(tallies, _precision, _precision)
            )
            if (len(rule) - max(useful, len(start))) * self.buckets.examples.largeness >= _PATIENCE:
                break
        kept = tallies[length := _best_length(tallies, worth, worth_if_empty)]
        return Owned(rule[:length], sum(kept), kept.negatives + kept.n)


def _prefixes(rows: Split, rule: Conjunction) -> Search[list[Tally]]:
    """What each prefix covers, from the empty one on."""
    met = first_true([fails(covers((each,))) for each in rule])
    ((lengths, weights),) = yield [rows.covered(sql("TRUE")).ask(array([met]))]
    return [Tally.of(weights[:, lengths >= length].sum(axis=1)) for length in range(len(rule) + 1)]


def _best_length(prefixes: Sequence[Tally], worth: Worth, worth_if_empty: Worth) -> int:
    """The shorter on a tie. With no pruning set, a rule stays as it was grown."""
    whole, *others = prefixes
    if not whole.p + whole.n:
        return len(others)
    worths = [worth_if_empty(whole, whole), *(worth(each, whole) for each in others)]
    return worths.index(max(worths))
