"""CN2 (Clark and Niblett, 1989; Clark and Boswell, 1991): sequential covering by beam search.

It differs from the papers in these ways. Of the thresholds on one side of one attribute, and of its sets, only the best
enters the beam, since its neighbours say the same. A member that cannot beat the best rule so far is not extended.
And a rule's quality is discounted for the luck of a wide search: for its sets, and in a large table for each condition.
There, too, a rule may be significant against the rows that are left, and one for a rare class need only beat luck.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from sqlmine.classification.chance import chi_squared_quantile, least_share, likelihood_ratio
from sqlmine.classification.counting.buckets import Buckets, Covered
from sqlmine.classification.counting.extensions import Offers, Wish, extend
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
_RARE_SHARE = 0.05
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

    @property
    def precedence(self) -> tuple[float, int, int]:
        """On a tie, the one that says less by exclusion, and so claims fewer values that it has not seen."""
        return *self.rank, -sum(each.operator in ("<>", ">") for each in self.conditions)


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
        self._evidence = np.array(buckets.examples.evidence)
        rows = weights * self._evidence
        #: For each class, what the average row of the others weighs.
        self._others = (weights.sum() - weights) / np.maximum(rows.sum() - rows, 1e-9)
        self._is_rare = rows < _RARE_SHARE * rows.sum()
        #: Beside a large class, a rare one has too few rows for its rules to look the purer by Laplace's accuracy.
        self._is_outranked = self._is_rare & (label is None and buckets.examples.largeness > 0)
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
        beam, leaders = [root := self._complex(whole, 0)], dict[int, _Complex]()
        best = root
        while beam := [member for member in beam if self._is_promising(member, best)]:
            found = yield from side_by_side(self._specialise(member, root) for member in beam)
            extensions = sorted(chain(*found), key=lambda each: each[0].precedence, reverse=True)
            for each, is_significant in extensions:
                label = int(each.counts.argmax()) if self._label is None else self._label
                is_better = label not in leaders or each.rank > leaders[label].rank
                if is_significant and is_better and self._improves(each, root):
                    leaders[label] = each
                    best = each if best is root or each.rank > best.rank else best
            # Conjunctions with the same counts are nearly always the same rows, spelt another way.
            different = {each.counts.tobytes(): each for each, _ in reversed(extensions)}
            beam = [each for each, _ in extensions if different[each.counts.tobytes()] is each]
            del beam[self._options.beam_width :]
        # A broad rule is the surer, but would take the rows of a purer one for a rare class.
        rare = [each for label, each in leaders.items() if self._is_rare[label]]
        return max([best, *rare], key=self._face_value) if leaders else None

    def _face_value(self, rule: _Complex) -> tuple[float, int]:
        return self._complex(rule.counts, 0).rank

    def _complex(self, counts: Integers, bits: float) -> _Complex:
        return _Complex((), counts, bits, self._quality(counts[:, None], bits)[0])

    def _improves(self, rule: _Complex, root: _Complex) -> bool:
        """On its face it must beat no conditions at all, and with luck taken off, what those say of its own class."""
        label = rule.counts.argmax()
        if self._label is not None or label == root.counts.argmax() or self._options.quality == "entropy":
            return rule.rank > root.rank
        is_more_than_luck = rule.quality > root.counts[label] / root.counts.sum() or not rule.bits
        return bool(is_more_than_luck and (self._is_outranked[label] or self._face_value(rule) > root.rank))

    def _specialise(self, member: _Complex, root: _Complex) -> Search[list[tuple[_Complex, bool]]]:
        """Its best few extensions, each with whether it is significant."""
        covered = Covered(self._uncovered.rows, covers(member.conditions), column("label"), self._evidence)
        wish = Wish(self._label, self._sets_for(member), negations=True)
        bits = member.bits + self._condition_bits
        found = yield from extend(
            self._buckets, covered, int(member.counts.sum()), wish, partial(self._worth, bits)
        )
        offers, most, extensions = found.offers, 2 * self._options.beam_width, []
        is_significant = self._is_significant(offers.counts, root.counts)
        is_apart = is_significant & self._is_outranked[offers.counts.argmax(axis=0)]
        kinds = (is_apart, is_significant & ~is_apart, ~is_significant)
        for place in sorted(chain.from_iterable(found.best(kind, most) for kind in kinds)):
            conditions = tidied([*member.conditions, found.condition(place, is_wide=True)])
            extension = _Complex(
                conditions, offers.counts[:, place], bits + offers.bits[place], found.worth[place]
            )
            extensions.append((extension, bool(is_significant[place])))
        return extensions

    def _sets_for(self, member: _Complex) -> list[int]:
        if not self._options.label_sets:
            return []
        present = [int(label) for label in np.argsort(-member.counts, kind="stable") if member.counts[label]]
        return present[:_CLASSES_WITH_SETS] if self._label is None else [self._label]

    def _worth(self, bits: float, offers: Offers, whole: Integers) -> Floats:
        covered = offers.counts.sum(axis=0)
        is_allowed = (covered >= self._least) & (covered < whole.sum())
        return np.where(is_allowed, self._quality(offers.counts, bits + offers.bits), -np.inf)

    def _quality(self, counts: Integers, bits: Floats | float) -> Floats:
        """Laplace's accuracy, with the hits that may be luck taken for rows of the other classes."""
        label = counts.argmax(axis=0) if self._label is None else self._label
        hits, total = counts[label, np.arange(counts.shape[1])] + UNIT, counts.sum(axis=0)
        smoothed = total + len(self._weights) * UNIT
        rows = (counts * self._evidence[:, None]).sum(axis=0) + len(self._weights)
        own = (hits - UNIT) * self._evidence[label] + 1
        sure = least_share(own / rows, rows, bits) * rows
        kept = hits * sure / own
        quality = kept / (kept + smoothed - hits + (own - sure) * self._others[label])
        if self._options.quality == "entropy":
            shares = counts / np.maximum(total, 1)
            quality += (shares * np.log2(np.maximum(shares, 1e-300))).sum(axis=0) - hits / smoothed
        return np.asarray(quality.round(PLACES))

    def _is_promising(self, member: _Complex, best: _Complex) -> bool:
        """At best, more conditions keep all the rows of one class and no others."""
        if np.count_nonzero(member.counts) < 2 or len(member.conditions) == self._options.max_conditions:
            return False
        kept = np.flatnonzero(member.counts * self._is_removed)
        ideals = (member.counts * (np.arange(len(member.counts)) == label) for label in kept)
        return any(
            self._complex(ideal, member.bits + self._condition_bits).rank > best.rank for ideal in ideals
        )

    def _is_significant(self, counts: Integers, uncovered: Integers) -> Truths:
        """By the likelihood ratio against the whole table; or in a large one, against the rows that are left."""
        against = partial(likelihood_ratio, counts, self._evidence)
        against_left = against(uncovered) * self._buckets.examples.largeness
        is_different = np.maximum(against(self._weights), against_left) >= self._critical
        if self._label is None:
            return np.asarray(is_different)
        # It may differ from the prior, but not in this class's favour.
        expected = counts.sum(axis=0) * (self._weights[self._label] / self._weights.sum())
        return np.asarray(is_different & (counts[self._label] > np.maximum(self._least - 1, expected)))
