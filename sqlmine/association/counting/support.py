"""Which baskets are counted in which way.

Short baskets have their pairs listed, and then become masks. Long ones become bitmaps, where that is less work.
Giants always do, and their counts are added to those of the others.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from sqlmine.association.counting.bitmaps import Bitmaps
from sqlmine.association.counting.masks import Masks, project
from sqlmine.association.counting.pairs import count_slab, too_many_pairs
from sqlmine.association.counting.shortlist import Shortlist
from sqlmine.association.counting.slabs import Slab, slabs
from sqlmine.association.search import OverBudget
from sqlmine.engines.queries import Query, Relation, Table, query, union_all
from sqlmine.packings.words import WORD_BITS

# What it costs to list a pair, to test a mask and to join a candidate, in the time that a word of a bitmap takes.
_PAIR_COST, _MASK_COST, _CANDIDATE_COST = 2, 4, 20
# Shorter baskets make masks that merge well, however many levels follow.
_LONG = WORD_BITS


@dataclass(frozen=True)
class Counter:
    """Counts the candidates of one level from size 3 on."""

    items: Table
    parts: Sequence[Masks | Bitmaps]

    def narrowed(self, candidates: Relation, prefixes: Table) -> Counter:
        return Counter(self.items, [part.narrowed(candidates, prefixes) for part in self.parts])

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
        if self._is_long and candidates <= search.max_candidates and self._bitmaps_pay(candidates, masks=0):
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

    def counter(self, triples: Table, pairs: Table) -> Counter:
        """It starts with the single items for prefixes."""
        shortlist = self.shortlist
        # A prefix has at least this many baskets, and long ones seldom share a mask.
        masks = shortlist.extent.most_count // shortlist.search.packing.unit
        if self._is_long and self._bitmaps_pay(shortlist.workspace.size(triples), masks):
            return Counter(shortlist.items, [self._bitmaps])
        shorter = Support(shortlist.for_triples(triples, pairs))
        return Counter(shortlist.items, [project(shorter.shortlist, triples, pairs), *shorter._giants])

    @property
    def _is_long(self) -> bool:
        """Whether the average line is in a long basket. A bit cannot stand for merged ones."""
        lengths = self.shortlist.lengths
        return 2 * lengths.pairs > _LONG * lengths.lines and not self.shortlist.gathered.is_merged

    def _bitmaps_pay(self, candidates: int, masks: int) -> bool:
        """Beside a pass over the baskets' pairs, and a test of so many masks for each candidate."""
        bitmaps = candidates * (self.shortlist.extent.most_baskets / WORD_BITS + _CANDIDATE_COST)
        return bitmaps < _PAIR_COST * self.shortlist.lengths.pairs + _MASK_COST * masks * candidates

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
