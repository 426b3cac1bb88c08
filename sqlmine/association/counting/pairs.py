"""Level 2: count the pairs that occur in each basket's list of codes, never a table of all that could.

Where counting in an array pays, the pairs are cut into slabs by their larger code, and one slab is counted at a time.
So memory is bounded however many there are.
"""

from collections.abc import Iterator
from math import isqrt
from typing import NamedTuple

from sqlmine.association.counting.shortlist import Shortlist
from sqlmine.association.search import OverBudget
from sqlmine.engines.expressions import all_of
from sqlmine.engines.queries import Query, query, sql
from sqlmine.packings.pair_codes import PairCodes

# Arrays larger than these are slower than a second slab.
_COUNTERS, _SHARED_COUNTERS = 2**20 - 2, 2**22 - 3
# What it costs to list a pair, in the time that it takes to clear and read a counter or to pass over a line.
_PAIR_COST = 3
# For each itemset of the budget, the pairs that may be listed in baskets of extraordinary length.
_PAIRS_PER_ITEMSET = 400


class Slab(NamedTuple):
    pairs: PairCodes
    #: If they are fewer than the possible pairs, those share them.
    counters: int


def too_many_pairs(shortlist: Shortlist) -> OverBudget | None:
    lengths, search = shortlist.lengths, shortlist.search
    if lengths.extraordinary_pairs > _PAIRS_PER_ITEMSET * search.max_itemsets:
        return OverBudget(
            f"Baskets of up to {lengths.longest:,} frequent items hold {lengths.extraordinary_pairs:,} pairs. Raise "
            f"the threshold, leave those baskets out, or raise the budget `max_itemsets={search.max_itemsets}`."
        )
    if search.max_pairs is not None and lengths.pairs > search.max_pairs:
        return OverBudget(f"The baskets hold more than {search.max_pairs:,} pairs.")
    return None


def slabs(shortlist: Shortlist) -> list[Slab]:
    """With a counter for each possible pair; or, if that is slower because most pairs never occur, with shared ones."""
    codes, lengths = shortlist.extent.cutoff, shortlist.lengths
    if not shortlist.workspace.has_dense_grouping:
        return [_exact_slab(shortlist, range(codes))]
    shared, exact = _shared_slabs(shortlist), list[Slab]()
    # Both list every pair once. Shared counters then list them again, and pass over the lines twice.
    allowance = _PAIR_COST * lengths.pairs + 2 * sum(lengths.lines + each.counters for each in shared)
    for slab in _exact_slabs(shortlist):
        exact.append(slab)
        if (allowance := allowance - lengths.lines - slab.counters) < 0:
            return shared
    return exact


def _exact_slab(shortlist: Shortlist, anchors: range) -> Slab:
    pairs = PairCodes(anchors, min(anchors.stop, shortlist.gathered.width))
    return Slab(pairs, pairs.possible)


def _exact_slabs(shortlist: Shortlist) -> Iterator[Slab]:
    """An anchor has only the smaller codes for partners, so the first slabs hold more anchors."""
    first, codes = 0, shortlist.extent.cutoff
    while first < codes:
        size = max(_COUNTERS // shortlist.gathered.width, (isqrt(first**2 + 4 * _COUNTERS) - first) // 2, 1)
        yield _exact_slab(shortlist, range(first, min(first + size, codes)))
        first += size


def _shared_slabs(shortlist: Shortlist) -> list[Slab]:
    """As few counters as keep their average well below the threshold. The slabs take turns at the anchors."""
    codes, width = shortlist.extent.cutoff, shortlist.gathered.width
    needed = 3 * shortlist.lengths.pairs * shortlist.search.packing.unit // _least_count(shortlist)
    # A power of two would look only at a pair's low bits.
    counters = min(2 ** max(needed.bit_length(), 16) - 3, _SHARED_COUNTERS)
    parts = min(needed // counters + 1, codes)
    return [Slab(PairCodes(range(part, codes, parts), width), counters) for part in range(parts)]


def count_slab(shortlist: Shortlist, slab: Slab) -> Query:
    """The pairs that the ordinary baskets make frequent, or so nearly that giants might. For a trace, all that occur.

    Shared counters are hash buckets, and only the pairs of frequent ones are counted again (Park, Chen and Yu, 1995).
    """
    workspace, anchors, pair = shortlist.workspace, slab.pairs.anchors, sql("c.pair")
    tests = [sql("a >= $first AND a < $end", first=anchors.start, end=anchors.stop)]
    tests += [sql("a % $step = $first", step=anchors.step, first=anchors.start)] * (anchors.step > 1)
    pairs = query(
        "association/counting/list_pairs",
        baskets=shortlist.ordinary,
        is_in_slab=all_of(tests),
        pair=slab.pairs.of(sql("a"), sql("b")),
    )
    # From ABS and the remainder the planner knows the range, and that an array can hold it.
    bucket = sql("ABS(p.pair % $counters)", counters=slab.counters)
    common = {
        "pairs": pairs,
        "bucket": bucket if workspace.has_dense_grouping else sql("p.pair"),
        "count": shortlist.total,
        "min_count": _least_count(shortlist),
    }
    counts = workspace.store(query("association/counting/count_buckets", **common), dense_keys=slab.counters)
    if slab.counters < slab.pairs.possible:
        counts = workspace.store(query("association/counting/recount_pairs", frequent=counts, **common))
    is_near = sql("c.count + $giants >= x.min_count", giants=shortlist.lengths.giants_weight)
    return query(
        "association/counting/decode_pairs",
        counts=counts,
        items=shortlist.items,
        larger=slab.pairs.larger(pair),
        smaller=slab.pairs.smaller(pair),
        is_wanted=shortlist.search.trace or is_near,
    )


def _least_count(shortlist: Shortlist) -> int:
    return shortlist.extent.least_count - shortlist.lengths.giants_weight
