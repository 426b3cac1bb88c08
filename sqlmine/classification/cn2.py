"""CN2 (Clark and Niblett, 1989; Clark and Boswell, 1991): sequential covering by beam search.

It differs from the papers in three ways. Of the thresholds on one side of one attribute, and of its sets, only the best
enters the beam, since its neighbours say the same. A member that cannot beat the best rule so far is not extended.
And a rule's quality is discounted for the luck of a wide search: for its sets, and in a large table for each condition.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from math import erfc, exp, fsum, lgamma, log, sqrt
from typing import NamedTuple

import numpy as np

from sqlmine.classification.counting.buckets import Buckets, Covered
from sqlmine.classification.counting.extensions import Extensions, Offers, Wish, extend
from sqlmine.classification.counting.questions import Floats, Integers, Truths
from sqlmine.classification.counting.searches import Search, side_by_side
from sqlmine.classification.covering import Uncovered, cover
from sqlmine.classification.keywords import Cn2Options
from sqlmine.classification.model.conditions import Conjunction, covers, tidied
from sqlmine.classification.model.rule_list import Draft, Rule, decoded
from sqlmine.engines.expressions import column
from sqlmine.engines.queries import inline
from sqlmine.progress import log as progress
from sqlmine.sources.tables.cuts import PLACES
from sqlmine.sources.tables.decision_table import DecisionTable
from sqlmine.sources.tables.examples import UNIT

# What a condition of a large table is taken to be chosen from: 2 ** 16 others.
_CONDITION_BITS = 16
# Each keeps a copy of its uncovered rows.
_CLASSES_AT_ONCE = 8
# A rule for any class tries sets for its commonest few.
_CLASSES_WITH_SETS = 4


class _Complex(NamedTuple):
    """A conjunction, with the weight of each class among the rows that it covers, and the bits of luck in it."""

    conditions: Conjunction
    counts: Integers
    bits: float
    quality: float

    @property
    def rank(self) -> tuple[float, int]:
        return self.quality, int(self.counts.sum())


def learn_cn2(table: DecisionTable, options: Cn2Options, significance: Fraction) -> Search[Draft]:
    buckets = Buckets(table)
    listed = inline(
        "list_codes", "SELECT *, $codes AS codes FROM $rows", codes=buckets.codes, rows=table.rows
    )
    everything = Uncovered(table.workspace, table.workspace.store(listed))

    def learn_rules(label: int | None) -> Search[list[Rule]]:
        with everything.copy() as uncovered:
            search = _BeamSearch(options, significance, buckets, uncovered, label)
            found = yield from cover(uncovered, search.best_complex, most=options.max_rules, label=label)
        return [
            Rule(each.conditions, int(each.counts.argmax()) if label is None else label) for each in found
        ]

    by_size = sorted(range(len(table.examples.classes)), key=table.examples.class_sizes.__getitem__)
    labels: Sequence[int | None] = [None] if options.ordered else by_size
    learnt: list[Rule] = []
    while labels and len(learnt) != options.max_rules:
        for rules in (yield from side_by_side(map(learn_rules, labels[:_CLASSES_AT_ONCE]))):
            learnt = [*learnt, *rules][: options.max_rules]
        labels = labels[_CLASSES_AT_ONCE:]
    return Draft(decoded(table, learnt), voting=None if options.ordered else "counts")


class _BeamSearch:
    """For the rules of one class, or with no `label` of any."""

    def __init__(
        self,
        options: Cn2Options,
        significance: Fraction,
        buckets: Buckets,
        uncovered: Uncovered,
        label: int | None,
    ) -> None:
        self._options, self._buckets, self._label, self._uncovered = options, buckets, label, uncovered
        self._weights = weights = np.array(buckets.examples.class_weights)
        self._shares = (weights / weights.sum())[:, None]
        self._is_removed = True if label is None else np.arange(len(weights)) == label
        self._critical = chi_squared_quantile(float(significance), len(weights) - 1)
        self._least = (
            options.min_coverage * UNIT if options.min_coverage else max(2 * UNIT, int(weights.sum()) // 1000)
        )
        self._condition_bits = _CONDITION_BITS * buckets.examples.largeness

    def best_complex(self, earlier: Sequence[_Complex]) -> Search[_Complex | None]:
        """The best significant conjunction that beats having no conditions."""
        progress.info("%d rules", len(earlier))
        whole = self._weights - sum(each.counts * self._is_removed for each in earlier)
        beam = [best := _Complex((), whole, 0, self._quality(whole[:, None], 0)[0])]
        while beam := [member for member in beam if self._is_promising(member, best)]:
            found = yield from side_by_side(map(self._specialise, beam))
            extensions = sorted(
                (each for own in found for each in own), key=lambda each: each[0].rank, reverse=True
            )
            best = max(
                [best, *(each for each, is_significant in extensions if is_significant)],
                key=lambda each: each.rank,
            )
            # Conjunctions with the same counts are nearly always the same rows, spelt another way.
            different = {each.counts.tobytes(): each for each, _ in reversed(extensions)}
            beam = [each for each, _ in extensions if different[each.counts.tobytes()] is each]
            del beam[self._options.beam_width :]
        return best if best.conditions else None

    def _covered(self, conditions: Conjunction) -> Covered:
        return Covered(self._uncovered.rows, covers(conditions), column("label"), len(self._shares))

    def _specialise(self, member: _Complex) -> Search[list[tuple[_Complex, bool]]]:
        """Its best few extensions, each with whether it is significant."""
        commonest = np.argsort(-member.counts, kind="stable")[
            : min(np.count_nonzero(member.counts), _CLASSES_WITH_SETS)
        ]
        sets_for = commonest.tolist() if self._label is None else [self._label]
        wish = Wish(self._label, sets_for * self._options.label_sets, negations=True)
        covered, worth = (
            self._covered(member.conditions),
            partial(self._worth, member.bits + self._condition_bits),
        )
        found = yield from extend(self._buckets, covered, int(member.counts.sum()), wish, worth)
        is_significant, extensions = self._is_significant(found.offers.counts), []
        for place in sorted({*self._best(found, is_significant), *self._best(found, ~is_significant)}):
            conditions = tidied([*member.conditions, found.condition(place)])
            bits = member.bits + self._condition_bits + found.offers.bits[place]
            extension = _Complex(conditions, found.offers.counts[:, place], bits, found.worth[place])
            extensions.append((extension, bool(is_significant[place])))
        return extensions

    def _best(self, found: Extensions, is_wanted: Truths) -> list[int]:
        """The places of the best few offers, with only one of an attribute's thresholds on one side, or of its sets."""
        offers, places = found.offers, np.flatnonzero(is_wanted & (found.worth > -np.inf))
        positions, worth = found.histogram.positions[offers.buckets[places]], found.worth[places]
        has_neighbours = self._buckets.is_ordered[positions] | (offers.sizes[places] > 1)
        kinds = np.where(has_neighbours, -1 - offers.operators[places] - 8 * positions, places)
        firsts = np.flatnonzero(np.diff(kinds, prepend=kinds[:1] - 1))
        tops = np.flatnonzero(
            worth == np.maximum.reduceat(worth, firsts).repeat(np.diff(firsts, append=len(kinds)))
        )
        tops = tops[np.lexsort((-offers.counts[:, places[tops]].sum(axis=0), -worth[tops]))]
        best = tops[np.sort(np.unique(kinds[tops], return_index=True)[1])]
        return list(places[best[: 2 * self._options.beam_width]].tolist())

    def _worth(self, bits: float, offers: Offers, whole: Integers) -> Floats:
        covered = offers.counts.sum(axis=0)
        is_allowed = (covered >= self._least) & (covered < whole.sum())
        return np.where(is_allowed, self._quality(offers.counts, bits + offers.bits), -np.inf)

    def _quality(self, counts: Integers, bits: Floats | float) -> Floats:
        """The best of 2 ** bits rules is lucky, so its accuracy is the low end of a Wilson interval that wide."""
        hits, total = counts.max(axis=0) if self._label is None else counts[self._label], counts.sum(axis=0)
        smoothed = total + len(self._shares) * UNIT
        laplace, luck = (
            (hits + UNIT) / smoothed,
            2 * log(2) * bits * self._buckets.examples.evidence / smoothed,
        )
        quality = (laplace + luck / 2 - np.sqrt(luck * (laplace * (1 - laplace) + luck / 4))) / (1 + luck)
        if self._options.quality == "entropy":
            shares = counts / np.maximum(total, 1)
            quality += (shares * np.log2(np.maximum(shares, 1e-300))).sum(axis=0) - laplace
        return np.asarray(quality.round(PLACES))

    def _is_promising(self, member: _Complex, best: _Complex) -> bool:
        """At best, more conditions keep all the rows of one class and no others."""
        if np.count_nonzero(member.counts) < 2 or len(member.conditions) == self._options.max_conditions:
            return False
        kept = member.counts.argmax() if self._label is None else self._label
        ideal = member.counts * (np.arange(len(member.counts)) == kept)
        quality = self._quality(ideal[:, None], member.bits + self._condition_bits)[0]
        return bool(ideal.any()) and (quality, ideal.sum()) > best.rank

    def _is_significant(self, counts: Integers) -> Truths:
        expected = counts.sum(axis=0) * self._shares
        ratio = 2 * (counts * np.log(np.maximum(counts, 1) / np.maximum(expected, 1e-300))).sum(axis=0) / UNIT
        if self._label is None:
            return np.asarray(ratio >= self._critical)
        # It may differ from the prior, but not in this class's favour.
        is_favoured = counts[self._label] > np.maximum(self._least - 1, expected[self._label])
        return np.asarray((ratio >= self._critical) & is_favoured)


def chi_squared_quantile(level: float, degrees: int) -> float:
    """By bisection on the upper tail, which is a finite sum for whole degrees of freedom."""

    def tail(x: float) -> float:
        shapes = (degrees / 2 - step for step in range(degrees // 2))
        terms = fsum(exp((shape - 1) * log(x / 2) - x / 2 - lgamma(shape)) for shape in shapes)
        return terms + (erfc(sqrt(x / 2)) if degrees % 2 else 0)

    low, high = 0.0, 200.0 + 4 * degrees
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (middle, high) if tail(middle) > 1 - level else (low, middle)
    return low
