"""Level 2: count the pairs that occur in each basket's list of codes, never a table of all that could."""

from sqlmine.association.counting.shortlist import Shortlist
from sqlmine.engines.queries import Query, Relation, Table, inline, query, sql

# Up to 2 ** 22 possible pairs get a counter each. Past that, cache misses cost more than a second pass.
_CACHED_BITS = 22
_BUCKET_BITS = range(16, 24)


def count_pairs(shortlist: Shortlist, items: Table) -> Query:
    """Where counting in an array pays, but there are too many pairs for one, count hash buckets of them first,
    and then only the pairs of frequent buckets (Park, Chen and Yu, 1995).
    """
    workspace, codes, long = shortlist.workspace, shortlist.pair_codes, shortlist.long
    possible, least = shortlist.cutoff * codes.width, shortlist.least_count - long.weight
    needs_buckets = possible > 2**_CACHED_BITS and workspace.has_dense_grouping
    buckets = min(possible, _buckets(shortlist, least)) if needs_buckets else possible
    start = codes.start(sql("a"))
    pairs = query(
        "association/counting/list_pairs", baskets=shortlist.baskets, start=start, is_long=long.test
    )
    common = {"pairs": pairs, "buckets": buckets, "count": shortlist.total, "min_count": least}
    counts: Relation = workspace.store(
        query("association/counting/count_buckets", **common), dense_keys=buckets
    )
    if buckets < possible:
        counts = workspace.store(query("association/counting/recount_pairs", frequent=counts, **common))
    decoded = {"larger": codes.larger(sql("c.pair")), "smaller": codes.smaller(sql("c.pair"))}
    if long.weight:
        counts = query(
            "association/counting/add_long_baskets", counts=counts, long_lines=long.lines, **decoded
        )
    return query("association/counting/decode_pairs", counts=counts, items=items, **decoded)


def occurrences(shortlist: Shortlist) -> int:
    """How many pairs would be listed."""
    template = "SELECT SUM(ARRAY_LENGTH(codes) * (ARRAY_LENGTH(codes) - 1.0) / 2) FROM $t WHERE NOT $is_long"
    asked = inline("size_pairs", template, t=shortlist.baskets, is_long=shortlist.long.test)
    return int(shortlist.workspace.fetch_row(asked)[0] or 0)


def _buckets(shortlist: Shortlist, least: int) -> int:
    """As few as keep the average bucket well below the threshold. Not a power of two, which would
    look only at a pair's low bits."""
    bits = (3 * occurrences(shortlist) * shortlist.unit // least).bit_length()
    return (1 << min(max(bits, _BUCKET_BITS.start), _BUCKET_BITS.stop - 1)) - 3
