"""Grow rules on the growing set, one condition at a time, by FOIL's information gain."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from sqlmine.classification.model.conditions import Condition, Conjunction, covers
from sqlmine.classification.ripper.buckets import Buckets, GrowingSet, Histogram, Integers
from sqlmine.engines.queries import Sql
from sqlmine.sources.tables.cuts import PLACES
from sqlmine.sources.tables.examples import UNIT

_TIE = 10**-PLACES


def foil_gain(positive: Integers, total: Integers, before: Integers) -> NDArray[np.float64]:
    """JRip's form, which adds one row above and below each ratio."""
    purity, purity_before = (positive + UNIT) / (total + UNIT), (before[0] + UNIT) / (before[1] + UNIT)
    return np.asarray(positive / UNIT * np.log2(purity / purity_before))


class Grower:
    def __init__(self, buckets: Buckets, min_coverage: int, max_conditions: int | None) -> None:
        self.buckets, self._least, self._longest = buckets, min_coverage * UNIT, max_conditions
        self._is_ordered = np.array([each.is_ordered for each in buckets.attributes])

    def grow(self, rows: GrowingSet, starts: Sequence[Conjunction]) -> list[Conjunction]:
        """Grow a rule from each start. They grow side by side, in the same queries."""
        rules = list(starts)
        covered: dict[int, int | None] = dict.fromkeys(range(len(rules)))
        while growing := [part for part in covered if len(rules[part]) != self._longest]:
            histograms = self.buckets.count([(covers(rules[part]), covered[part]) for part in growing], rows)
            covered = {}
            for part, histogram in zip(growing, histograms, strict=True):
                condition, positive, total = self._best_condition(histogram, covers(rules[part]), rows)
                if condition and positive >= self._least:
                    rules[part] += (condition,)
                    if positive < total:
                        covered[part] = total
        return rules

    def _best_condition(
        self, histogram: Histogram, rule: Sql, rows: GrowingSet
    ) -> tuple[Condition | None, int, int]:
        """The greatest positive gain. Ties go to the first attribute by name, the smaller value, and >= before <=.

        At best, a condition takes in all the positives of its bucket and none of the negatives. Only a bucket
        that could so beat the best condition known is split.
        """
        while True:
            is_ordered, beyond = self._sides(histogram)
            is_exact, own = self.buckets.is_one_value(histogram)[:, None], histogram.weights[:, None]
            is_useful = self.buckets.is_known(histogram.codes)[:, None] & (own[..., 0] > 0)
            positive, total = np.moveaxis(beyond + own, -1, 0)
            gain = foil_gain(positive, total, histogram.whole)
            at_best = np.where(
                is_exact, gain, foil_gain(positive, beyond[..., 1] + own[..., 0], histogram.whole)
            )
            best_known = gain.max(initial=0, where=is_useful & (is_exact | is_ordered[:, None]))
            is_hopeful = is_useful & (at_best >= best_known - _TIE) & (at_best > _TIE)
            if not (is_hopeful & ~is_exact).any():
                break
            histogram = self.buckets.split(histogram, (is_hopeful & ~is_exact).any(axis=1), rule, rows)
        if not is_hopeful.any():
            return None, 0, 0
        bucket, side = np.argwhere(is_hopeful)[0]
        attribute, rank = self.buckets.value(int(histogram.codes[bucket]))
        condition = Condition(attribute.coded, (">=", "<=")[side] if attribute.is_ordered else "=", rank)
        return condition, int(positive[bucket, side]), int(total[bucket, side])

    def _sides(self, histogram: Histogram) -> tuple[NDArray[np.bool_], Integers]:
        """Whether each bucket's attribute is ordered, and if so the weights above and below the bucket."""
        position = self.buckets.position(histogram.codes)
        is_ordered = self._is_ordered[position]
        own = histogram.weights * (is_ordered & self.buckets.is_known(histogram.codes))[:, None]
        running = np.concatenate([[(0, 0)], own.cumsum(axis=0)])
        above = running[position.searchsorted(position, "right")] - running[1:]
        below = running[:-1] - running[position.searchsorted(position, "left")]
        return is_ordered, np.stack([above, below], axis=1)
