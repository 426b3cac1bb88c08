"""Four ways to reducts: the minimal sufficient sets. Each yields those of at most `max_size` attributes."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from sqlmine.packings.words import members
from sqlmine.rough.keywords import ReductsOptions
from sqlmine.rough.reducts.hitting_sets import hitting_sets
from sqlmine.rough.reducts.sufficiency import Exact

_FIRST_BATCH = 16


def find_reducts(test: Exact, options: ReductsOptions) -> tuple[list[int], int]:
    """The reducts that were asked for, the shortest first, and the core."""
    if options.method == "greedy":
        reduct = greedy(test)
        return [reduct], test.core(reduct)
    search = {"lazy": lazy, "bottom-up": bottom_up, "top-down": top_down}[options.method]
    test.assume(core := test.core(test.everything))
    largest, found = test.everything.bit_count() if options.max_size is None else options.max_size, []
    for size in range(core.bit_count(), largest + 1) if options.shortest else [largest]:
        for reduct in islice(search(test, core, size), options.stop_after):
            found.append(reduct)
            test.budget.check(len(found), 1, "reducts")
        if found:
            break
    return sorted(found, key=lambda each: (each.bit_count(), test.records.packing.names(each))), core


def lazy(test: Exact, core: int, max_size: int) -> Iterator[int]:
    """Test the minimal hitting sets of the difference sets known so far (Birnick and others, 2020).

    One that is sufficient is a reduct. One that fails shows a new difference set.
    """
    failed: list[int] = []
    found: set[int] = set()
    while True:
        candidates = hitting_sets([*members(core), *test.edges(failed)], max_size, test.budget.step)
        batch = list(islice((each for each in candidates if each not in found), _FIRST_BATCH + len(found)))
        if not batch:
            return
        yield from (reducts := test.sufficient(batch))
        found.update(reducts)
        failed = [each for each in batch if each not in found]


def bottom_up(test: Exact, core: int, max_size: int) -> Iterator[int]:
    """Go up from the core. A set is tested only if all its subsets one smaller have failed."""
    level = [core]
    while level and level[0].bit_count() <= max_size:
        yield from test.sufficient(level)
        failed = [each for each in level if not test.verdicts[each]]
        parents = Counter(each | member for each in failed for member in members(test.everything ^ each))
        level = sorted(each for each, count in parents.items() if count == (each ^ core).bit_count())


def top_down(test: Exact, core: int, max_size: int) -> Iterator[int]:
    """Go down from all the attributes, through sufficient sets. One with no sufficient subset is a reduct."""
    level = test.sufficient([test.everything])
    while level:
        below = test.sufficient(sorted({each ^ member for each in level for member in members(each ^ core)}))
        reducible = {each | member for each in below for member in members(test.everything ^ each)}
        yield from (each for each in level if each not in reducible and each.bit_count() <= max_size)
        level = below


def greedy(test: Exact) -> int:
    """Johnson's: add the attribute that resolves the most pairs. Then remove any that can be spared."""
    records, chosen = test.records, list[int]()
    while not test.sufficient([sum(chosen)]):
        if chosen:
            previous, records = records, records.unresolved_by(sum(chosen))
            records.workspace.drop(None if previous is test.records else previous.rows)
        larger = {member: sum(chosen) | member for member in members(test.everything ^ sum(chosen))}
        measures = records.measures(list(larger.values()), of_outcomes=True)
        chosen.append(min(larger, key=lambda member: measures[larger[member]].unresolved))
    reduct = sum(chosen)
    for member in reversed(chosen):
        if test.sufficient([reduct ^ member]):
            reduct ^= member
    return reduct
