"""Cut the possible pairs into slabs, by their larger code, so that each slab can be counted in an array.

Memory is then bounded however many pairs there are, but each slab is a pass over the lines.
"""

from collections.abc import Iterator
from math import isqrt
from typing import NamedTuple

from sqlmine.association.counting.shortlist import Shortlist
from sqlmine.packings.pair_codes import PairCodes

# A larger array is slower than a second slab. Its size is a power of two, with a few counters kept for the engine.
_COUNTERS, _SHARED_COUNTERS = 2**20 - 2, 2**22 - 3
# What it costs to list a pair, and to count it in a hash table, in the time of one counter or one line of a pass.
_PAIR_COST, _HASH_COST = 3, 20
# Many groups would each add slabs, and so statements.
_MOST_SLABS_OF_GROUPS = 12


class Slab(NamedTuple):
    pairs: PairCodes
    #: The size of the array, or 0 for a hash table.
    counters: int

    @property
    def is_shared(self) -> bool:
        return 0 < self.counters < self.pairs.possible


def slabs(shortlist: Shortlist) -> list[Slab]:
    """The cheapest of three plans: one hash table, shared counters, or a counter for each possible pair."""
    lengths = shortlist.lengths
    plan = [Slab(PairCodes(range(shortlist.extent.cutoff), shortlist.gathered.width), 0)]
    if not shortlist.workspace.has_dense_grouping:
        return plan
    cost, shared, exact = _HASH_COST * lengths.pairs, _shared_slabs(shortlist), []
    # Shared counters list every pair a second time.
    if (own := _PAIR_COST * lengths.pairs + 2 * sum(lengths.lines + each.counters for each in shared)) < cost:
        plan, cost = shared, own
    for slab in _exact_slabs(shortlist):
        exact.append(slab)
        are_too_many = (
            len(exact) > _MOST_SLABS_OF_GROUPS and shortlist.extent.cutoff > shortlist.gathered.width
        )
        if (cost := cost - lengths.lines - slab.counters) < 0 or are_too_many:
            return plan
    return exact


def _exact_slabs(shortlist: Shortlist) -> Iterator[Slab]:
    """A slab has (end - first) * min(end, width) counters, since a code pairs only with smaller ones of its group."""
    first, codes, width = 0, shortlist.extent.cutoff, shortlist.gathered.width
    while first < codes:
        end = min(
            max(first + _COUNTERS // width, (first + isqrt(first**2 + 4 * _COUNTERS)) // 2, first + 1), codes
        )
        pairs = PairCodes(range(first, end), min(end, width))
        yield Slab(pairs, pairs.possible)
        first = end


def _shared_slabs(shortlist: Shortlist) -> list[Slab]:
    """As few counters as keep their average well below the threshold. The slabs take turns at the codes."""
    codes, width = shortlist.extent.cutoff, shortlist.gathered.width
    needed = 3 * shortlist.lengths.pairs * shortlist.search.packing.unit // shortlist.least_ordinary_count
    # A power of two would look only at a pair's low bits.
    counters = min(2 ** max(needed.bit_length(), 16) - 3, _SHARED_COUNTERS)
    parts = min(needed // counters + 1, codes)
    return [Slab(PairCodes(range(part, codes, parts), width), counters) for part in range(parts)]
