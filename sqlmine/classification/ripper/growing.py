"""Grow a rule on the growing set by FOIL's information gain, and prune it on the pruning set.

Both sets are counted at each step. So growing stops once a few conditions in a row would be pruned away.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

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
from sqlmine.sources.tables.examples import UNIT

_PATIENCE = 3


class Split(NamedTuple):
    """Those of some rows that are in use, as a growing set and a pruning set, for the rules of one class."""

    rows: Relation
    is_used: Sql
    is_growing: Sql
    label: int

    def covered(self, test: Sql) -> Covered:
        """Its classes are the fields of a `Tally`."""
        template = "CASE WHEN label = $label THEN 0 ELSE 1 END + $set"
        kind = sql(template, label=self.label, set=case([(self.is_growing, 0)], 2))
        return Covered(self.rows, all_of([self.is_used, test]), kind, len(Tally._fields))


class Tally(NamedTuple):
    """The weights that a rule covers: of the growing set's positives and negatives, and of the pruning set's."""

    positives: int
    negatives: int
    p: int
    n: int


#: The worth of a prefix, from what it covers and what there is.
Worth: TypeAlias = Callable[[Tally, Tally], float]


def laplace(own: Tally, _: Tally) -> float:
    return (own.p + UNIT) / (own.p + own.n + 2 * UNIT)


def papers_measure(own: Tally, _: Tally) -> float:
    return (own.p - own.n) / (own.p + own.n) if own.p + own.n else -1


def accuracy(own: Tally, whole: Tally) -> float:
    return (own.p + whole.n - own.n) / (whole.p + whole.n)


def foil_gain(offers: Offers, before: Integers) -> Floats:
    """JRip's form, which adds one row above and below each ratio. A set's gain is less the share that its bits take."""
    positives, negatives = offers.counts[:2]
    purity, purity_before = (
        (positives + UNIT) / (positives + negatives + UNIT),
        (before[0] + UNIT) / (before[:2].sum() + UNIT),
    )
    gain = positives / UNIT * np.log2(purity / purity_before) * np.maximum(offers.surplus, 0)
    return np.where(gain > TIE, gain, -np.inf)


@dataclass(frozen=True)
class Grower:
    buckets: Buckets
    options: RipperOptions

    def grow_and_prune(
        self, rows: Split, start: Conjunction, worth: Worth, worth_if_empty: Worth
    ) -> Search[Owned]:
        """Ties go to the first attribute by name, the smaller value, and >= before <=."""
        rule, tallies = start, (yield from _prefixes(rows, start)) if start else []
        wish = Wish(label=0, sets_for=[0] * self.options.label_sets, classes=2)
        while len(rule) != self.options.max_conditions and (not tallies or tallies[-1].negatives):
            weight = sum(tallies[-1]) if tallies else None
            found = yield from extend(self.buckets, rows.covered(covers(rule)), weight, wish, foil_gain)
            tallies, offers = tallies or [Tally(*found.histogram.whole.tolist())], found.offers
            if (most := found.worth.max(initial=0)) == 0:
                break
            best = min(
                np.flatnonzero(found.worth >= most - TIE), key=lambda n: (offers.sizes[n], offers.buckets[n])
            )
            if (
                tally := Tally(*offers.counts[:, best].tolist())
            ).positives < self.options.min_coverage * UNIT:
                break
            rule, tallies = (*rule, found.condition(int(best))), [*tallies, tally]
            if len(rule) - max(_best_length(tallies, worth, worth_if_empty), len(start)) >= _PATIENCE:
                break
        kept = tallies[length := _best_length(tallies, worth, worth_if_empty)]
        return Owned(rule[:length], sum(kept), kept.negatives + kept.n)


def _prefixes(rows: Split, rule: Conjunction) -> Search[list[Tally]]:
    """What each prefix covers, from the empty one on."""
    met = first_true([fails(covers((each,))) for each in rule])
    ((lengths, weights),) = yield [rows.covered(sql("TRUE")).ask(array([met]))]
    return [Tally(*weights[:, lengths >= length].sum(axis=1).tolist()) for length in range(len(rule) + 1)]


def _best_length(prefixes: Sequence[Tally], worth: Worth, worth_if_empty: Worth) -> int:
    """The shorter on a tie. With no pruning set, a rule stays as it was grown."""
    whole, *others = prefixes
    if not whole.p + whole.n:
        return len(others)
    worths = [worth_if_empty(whole, whole), *(worth(each, whole) for each in others)]
    return worths.index(max(worths))
