"""Minimal hitting sets. A set of attributes is an integer with a bit for each."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from sqlmine.packings.words import members


def minimal(sets: Iterable[int]) -> list[int]:
    """The sets that hold no other, smallest first."""
    kept: list[int] = []
    holders: dict[int, int] = defaultdict(int)  # for each member, the kept sets that have it, as bits
    for each in sorted(set(sets), key=lambda each: (each.bit_count(), each)):
        reaching_outside = 0
        for member, positions in holders.items():
            if not member & each:
                reaching_outside |= positions
        if reaching_outside.bit_count() == len(kept):
            for member in members(each):
                holders[member] |= 1 << len(kept)
            kept.append(each)
    return kept


def hitting_sets(edges: list[int], max_size: int, on_step: Callable[[], None]) -> Iterator[int]:
    """MMCS (Murakami and Uno, 2014): each minimal set that meets every edge, once.

    An edge is critical for a member if no other member meets it. Every member must keep one.
    """
    hit_by: dict[int, int] = defaultdict(int)
    for position, edge in enumerate(edges):
        for member in members(edge):
            hit_by[member] |= 1 << position
    stack = [(0, -1, edges, (1 << len(edges)) - 1, list[int]())]
    while stack:
        on_step()
        chosen, allowed, earlier_edges, unhit, critical = stack.pop()
        if not unhit:
            yield chosen
        elif len(critical) < max_size:
            left = [edge for edge in earlier_edges if not edge & chosen]
            branches = min([edge & allowed for edge in left], key=int.bit_count)
            for member in members(branches):
                allowed ^= member
                hit = hit_by[member]
                still_critical = [each & ~hit for each in critical]
                if all(still_critical):
                    stack.append(
                        (chosen | member, allowed, left, unhit & ~hit, [*still_critical, unhit & hit])
                    )
