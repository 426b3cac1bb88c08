"""Which baskets are counted in which way.

Short baskets have their pairs listed, and then become masks. Long ones are bitmaps for as long as that is less
work. Giants always are, and their counts are added to those of the others.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import NamedTuple

from sqlmine.association.counting.bitmaps import Bitmaps
from sqlmine.association.counting.masks import Masks, project
from sqlmine.association.counting.pairs import count_slab, too_many_pairs
from sqlmine.association.counting.shortlist import Extent, Shortlist, shortlisted
from sqlmine.association.counting.slabs import Slab, slabs
from sqlmine.association.search import OverBudget
from sqlmine.engines.queries import Query, Relation, Table, query, union_all
from sqlmine.packings.words import WORD_BITS

# In the time that one word of a bitmap takes: to list a pair, gather a line again, test a mask and join a candidate.
_PAIR_WORDS, _LINE_WORDS, _MASK_WORDS, _CANDIDATE_WORDS = 2, 3, 4, 20
# A level of fewer words takes a fraction of a second, and masks that merge badly could take far longer.
_FEW_WORDS = 50_000_000
# Shorter baskets make masks that merge well, however many levels follow.
_LONG = WORD_BITS
# Masks are made from the baskets as they are, unless less than this share of their lines is in any candidate.
_WORTH_KEEPING = 0.25


class Step(NamedTuple):
    """The candidates of one level from size 3 on, and the frequent itemsets that they extend, with their subsets."""

    candidates: Table
    prefixes: Table
    subsets: Relation


@dataclass(frozen=True)
class Counter:
    items: Table
    parts: Sequence[Masks | Bitmaps]

    def narrowed(self, step: Step) -> Counter:
        return Counter(self.items, [part.narrowed(step.candidates, step.prefixes) for part in self.parts])

    def count_support(self, candidates: Relation) -> Relation:
        return _added([part.count_support(candidates) for part in self.parts], self.items)


@dataclass(frozen=True)
class Support:
    shortlist: Shortlist

    def count_pairs(self, joined: Query, candidates: int) -> Relation | OverBudget:
        """Once too many are frequent for the budget, the rest are left out."""
        workspace, search = self.shortlist.workspace, self.shortlist.search
        if excess := too_many_pairs(self.shortlist):
            return excess
        listing = _PAIR_WORDS * self.shortlist.lengths.pairs
        if (
            self._is_long()
            and candidates <= search.max_candidates
            and self._bitmap_words(candidates) < listing
        ):
            return self._unrelated(self._bitmaps.count_support(joined))
        first, *others = slabs(self.shortlist)
        found, room = [self._count_slab(first)], search.max_itemsets
        for slab in others:
            found[-1] = latest = workspace.stored(found[-1])
            if (room := room - workspace.size(latest)) < 0 and not search.trace:
                break
            found.append(self._count_slab(slab))
        return union_all(found)

    def _count_slab(self, slab: Slab) -> Relation:
        listed = count_slab(self.shortlist, slab)
        counts = [listed, *(each.count_support(listed) for each in self._giants)]
        return self._unrelated(_added(counts, self.shortlist.items))

    def counter(self, steps: Sequence[Step], previous: Counter | None) -> Counter:
        """For the last of the steps. `previous` was for the one before."""
        shortlist, workspace, step = self.shortlist, self.shortlist.workspace, steps[-1]
        if previous and isinstance(previous.parts[0], Masks):
            return previous.narrowed(step)
        level = {"candidates": step.candidates, "subsets": step.subsets}
        used = query("association/counting/items_in_candidates", items=shortlist.items, **level)
        share = Extent.of(workspace, used).lines / shortlist.extent.lines
        if self._is_long() and self._bitmaps_pay(steps, share):
            return (previous or Counter(shortlist.items, [self._bitmaps])).narrowed(step)
        if share and (share < _WORTH_KEEPING or self._is_long()):
            shortlist = shortlisted(workspace, shortlist.gathered, workspace.store(used), shortlist.search)
        masks = project(shortlist, steps[0].candidates, steps[0].prefixes)
        return reduce(Counter.narrowed, steps, Counter(shortlist.items, [masks, *Support(shortlist)._giants]))

    def _is_long(self, share: float = 1) -> bool:
        """Whether the average line is in a long basket, if a share of them is kept. No bit stands for merged ones."""
        lengths = self.shortlist.lengths
        return 2 * lengths.pairs * share > _LONG * lengths.lines and not self.shortlist.gathered.is_merged

    def _bitmap_words(self, candidates: int) -> float:
        return candidates * (self.shortlist.extent.most_baskets / WORD_BITS + _CANDIDATE_WORDS)

    def _bitmaps_pay(self, steps: Sequence[Step], share: float) -> bool:
        """Masks would start again from the share of the lines that is still in use, and go through every step."""
        lengths, candidates = self.shortlist.lengths, self.shortlist.workspace.size(steps[-1].candidates)
        masks = _LINE_WORDS * lengths.lines + _PAIR_WORDS * lengths.pairs * share**2 * len(steps)
        if self._is_long(share):  # then a prefix has about a mask for each of its baskets
            masks += (
                _MASK_WORDS
                * candidates
                * self.shortlist.extent.most_count
                // self.shortlist.search.packing.unit
            )
        return self._bitmap_words(candidates) < max(masks, _FEW_WORDS)

    @cached_property
    def _bitmaps(self) -> Bitmaps:
        return Bitmaps.of(self.shortlist, self.shortlist.baskets, self.shortlist.extent.most_baskets)

    @cached_property
    def _giants(self) -> list[Bitmaps]:
        giants = self.shortlist.lengths.giants
        return [Bitmaps.of(self.shortlist, self.shortlist.giants, giants)] if giants else []

    def _unrelated(self, pairs: Relation) -> Relation:
        if related := self.shortlist.search.related:
            items = self.shortlist.items
            return query("association/counting/unrelated_pairs", pairs=pairs, items=items, related=related)
        return pairs


def _added(counts: Sequence[Relation], items: Table) -> Relation:
    if len(counts) == 1:
        return counts[0]
    return query("association/counting/add_counts", counts=union_all(counts), items=items)
