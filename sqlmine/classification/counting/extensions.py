"""Every condition that could extend a rule, with the class counts that it would leave, and its worth.

A set of labels is the first few of an attribute's labels, in order of a class's share: with two classes the best
split is among those (Breiman and others, 1984). It is offered only if it tells more bits than it takes to name.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sqlmine.classification.counting.buckets import Buckets, Covered, Histogram
from sqlmine.classification.counting.questions import Floats, Integers, Truths
from sqlmine.classification.counting.searches import Search
from sqlmine.classification.description_length import information_bits, set_bits
from sqlmine.classification.model.conditions import IN, Condition
from sqlmine.sources.tables.attributes import MAX_LABELS
from sqlmine.sources.tables.cuts import PLACES

#: In the order that wins ties.
OPERATORS = ("=", ">=", "<=", "<>", IN)
TIE = 10**-PLACES
# A label's share starts from this many rows with the share of them all.
_SMOOTHING = 2


class Wish(NamedTuple):
    """Which conditions a search wants."""

    #: The class that they are to favour, if there is one; and the classes by whose shares labels make sets.
    label: int | None
    sets_for: Sequence[int]
    negations: bool = False


class Offers(NamedTuple):
    """Conditions, as arrays. A set is its own bucket and those of the `sizes` - 1 offers before it."""

    operators: Integers
    buckets: Integers
    sizes: Integers
    #: What it takes to name a set, and the share of its information that is left after that.
    bits: Floats
    surplus: Floats
    #: A row for each class.
    counts: Integers

    def taken(self, places: Integers) -> Offers:
        return Offers._make(each.take(places, axis=-1) for each in self)


@dataclass(frozen=True)
class Extensions:
    buckets: Buckets
    histogram: Histogram
    offers: Offers
    #: Minus infinity for an offer that is no condition, or is not worth its bits.
    worth: Floats

    def best(self, is_wanted: Truths, most: int) -> list[int]:
        """The places of the best few offers; the wider on a tie. Neighbours say the same, so an attribute gives only
        one threshold on each side, and one set."""
        offers, places = self.offers, np.flatnonzero(is_wanted & (self.worth > -np.inf))
        positions = self.histogram.positions[offers.buckets[places]]
        has_neighbours = self.buckets.is_ordered[positions] | (offers.sizes[places] > 1)
        # A family of neighbours has a negative number, and any other offer is a family by itself.
        families = np.where(
            has_neighbours, -1 - positions * len(OPERATORS) - offers.operators[places], places
        )
        leaders = _greatest_of_each_run(families, self.worth[places])
        places, families = places[leaders], families[leaders]
        order = np.lexsort((-offers.counts[:, places].sum(axis=0), -self.worth[places]))
        _, firsts = np.unique(families[order], return_index=True)
        return list(places[order[np.sort(firsts)[:most]]].tolist())

    def condition(self, place: int, *, is_wide: bool = False) -> Condition:
        """A wide lower bound also takes in the values between its first and the last that it leaves out."""
        operator, members = OPERATORS[self.offers.operators[place]], self.offers.buckets
        attribute, first, last = self.buckets.ranks(self.histogram, members[place])
        if is_wide and operator == ">=" and members[place]:
            before, _, edge = self.buckets.ranks(self.histogram, members[place] - 1)
            if before == attribute:
                return Condition(attribute.coded, ">", edge)
        if operator != IN:
            return Condition(attribute.coded, operator, last if operator == "<=" else first)
        labels = members[place + 1 - self.offers.sizes[place] : place + 1]
        return Condition.among(
            attribute.coded, (self.buckets.ranks(self.histogram, each)[1] for each in labels)
        )


def extend(
    buckets: Buckets,
    covered: Covered,
    weight: int | None,
    wish: Wish,
    worth: Callable[[Offers, Integers], Floats],
) -> Search[Extensions]:
    """`worth` judges offers, given the counts of all the covered rows, and is minus infinity for those of no use.

    At best, a condition takes in all the wanted class of its bucket and none of the others. Only a bucket that could
    so reach the best worth known is split. So the best condition is exact, and the others may end at a bucket's edge.
    """
    histogram = yield from buckets.count(covered, weight)
    while True:
        offers = Offers._make(
            np.concatenate(each, axis=-1)
            for each in zip(*_offers(buckets, histogram, covered.evidence, wish), strict=True)
        )
        is_exact = buckets.is_one_value(histogram)[offers.buckets]
        is_real = (is_exact | buckets.is_ordered[histogram.positions[offers.buckets]]) & (offers.surplus > 0)
        worths = np.where(is_real, worth(offers, histogram.whole), -np.inf)
        vague = offers.taken(np.flatnonzero(~is_exact))
        own = histogram.weights.take(vague.buckets, axis=1)
        wanted = vague.counts.argmax(axis=0) if wish.label is None else wish.label
        own[wanted, np.arange(own.shape[1])] = 0
        at_best = worth(vague._replace(counts=vague.counts - own), histogram.whole)
        hopeful = vague.buckets[(at_best >= worths.max(initial=-np.inf) - TIE) & (at_best > -np.inf)]
        if not hopeful.size:
            return Extensions(buckets, histogram, offers, worths)
        histogram = yield from buckets.split(histogram, np.unique(hopeful), covered)


def _offers(buckets: Buckets, histogram: Histogram, evidence: Floats, wish: Wish) -> Iterator[Offers]:
    positions, own = histogram.positions, histogram.weights
    up_to, known, _, labels = _running(positions, own)
    is_ordered, is_seen = buckets.is_ordered[positions], own[evidence > 0].any(axis=0)
    is_useful = is_seen if wish.label is None else own[wish.label] > 0
    is_label = ~is_ordered & buckets.is_one_value(histogram) & is_seen
    kinds = [("=", ~is_ordered & is_useful, own), (">=", is_ordered & is_useful, known - up_to + own)]
    kinds += [("<=", is_ordered & is_useful, up_to)]
    kinds += [("<>", is_label, known - own)] if wish.negations else []
    for operator, is_offered, counts in kinds:
        size = len(places := np.flatnonzero(is_offered))
        operators, ones = np.full(size, OPERATORS.index(operator)), np.ones(size, np.int64)
        yield Offers(operators, places, ones, np.zeros(size), np.ones(size), counts.take(places, axis=1))
    if (members := np.flatnonzero(is_label & (labels > 2) & (labels <= MAX_LABELS))).size:
        yield from (_sets(histogram, members, evidence, label) for label in wish.sets_for)


def _sets(histogram: Histogram, members: Integers, evidence: Floats, label: int) -> Offers:
    def in_rows(weights: Integers) -> tuple[Floats, Floats]:
        """Of the class, and of all."""
        rows = weights * evidence[:, None]
        return rows[label], rows.sum(axis=0)

    all_hits, all_rows = in_rows(histogram.whole[:, None])
    hits, rows = in_rows(histogram.weights.take(members, axis=1))
    shares = (hits + _SMOOTHING * all_hits / all_rows) / (rows + _SMOOTHING)
    members = members[np.lexsort((-shares, positions := histogram.positions[members]))]
    counts, _, sizes, labels = _running(positions, histogram.weights.take(members, axis=1))
    told = information_bits(*in_rows(counts), all_hits, all_rows)
    bits = set_bits(labels, sizes)
    surplus = np.where((sizes > 1) & (sizes < labels), 1 - bits / np.maximum(told, TIE), 0)
    return Offers(np.full_like(members, OPERATORS.index(IN)), members, sizes, bits, surplus, counts)


def _greatest_of_each_run(keys: Integers, values: Floats) -> Truths:
    starts = np.flatnonzero(np.diff(keys, prepend=keys[:1] - 1))
    return np.asarray(values == np.maximum.reduceat(values, starts).repeat(np.diff(starts, append=len(keys))))


def _running(positions: Integers, weights: Integers) -> tuple[Integers, Integers, Integers, Integers]:
    """For each bucket: the weights of its attribute up to it, and in all; and the same two in numbers of buckets."""
    sizes = np.bincount(positions)
    ends = sizes.cumsum()
    totals = np.hstack([np.zeros((len(weights), 1), np.int64), weights.cumsum(axis=1)])
    before = totals[:, ends - sizes]
    places = np.arange(1, len(positions) + 1) - (ends - sizes)[positions]
    return (
        totals[:, 1:] - before.repeat(sizes, axis=1),
        (totals[:, ends] - before).repeat(sizes, axis=1),
        places,
        sizes[positions],
    )
