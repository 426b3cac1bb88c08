"""Level 2: count the pairs that occur in each basket's list of codes, never a table of all that could."""

from sqlmine.association.counting.shortlist import Shortlist
from sqlmine.association.counting.slabs import Slab
from sqlmine.association.search import OverBudget
from sqlmine.engines.expressions import all_of
from sqlmine.engines.queries import Query, query, sql

# For each itemset of the budget, the pairs that may be listed in very long baskets.
_PAIRS_PER_ITEMSET = 400


def too_many_pairs(shortlist: Shortlist) -> OverBudget | None:
    lengths, search = shortlist.lengths, shortlist.search
    if lengths.unavoidable_pairs > _PAIRS_PER_ITEMSET * search.max_itemsets:
        return OverBudget(
            f"Baskets of up to {lengths.longest:,} frequent items hold {lengths.unavoidable_pairs:,} pairs. Raise "
            f"the threshold, leave those baskets out, or raise the budget `max_itemsets={search.max_itemsets}`."
        )
    if search.max_pairs is not None and lengths.pairs > search.max_pairs:
        return OverBudget(f"The baskets hold more than {search.max_pairs:,} pairs.")
    return None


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
        "bucket": bucket if slab.counters else sql("p.pair"),
        "count": shortlist.total,
        "min_count": shortlist.least_ordinary_count,
    }
    counts = workspace.store(query("association/counting/count_buckets", **common), dense_keys=slab.counters)
    if slab.is_shared:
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
