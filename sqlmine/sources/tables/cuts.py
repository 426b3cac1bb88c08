"""The cut of an ordered attribute that best separates the classes, for C4.5 and for discretisation."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from math import fsum, log2

from sqlmine.engines.queries import Relation, Sql, query, where
from sqlmine.sources.tables.decision_table import DecisionTable
from sqlmine.sources.tables.examples import UNIT

#: Engines and formulas differ in the last bits of a logarithm, so scores are compared to this many places.
PLACES = 10


def entropy(counts: Iterable[float]) -> float:
    present = [count for count in counts if count > 0]
    total = sum(present)
    return fsum(count / total * log2(total / count) for count in present)


def mean_entropy(branches: Iterable[Counter[int]]) -> float:
    """The class entropy that is left after a split."""
    sized = [(branch.total(), entropy(branch.values())) for branch in branches]
    return fsum(size * bits for size, bits in sized) / sum(size for size, _ in sized)


@dataclass
class Cut:
    """Between two ranks that are neighbours among the rows, with each side's weight by label."""

    rank: int
    next_rank: int
    #: How many cuts it was chosen from.
    tried: int
    below: Counter[int] = field(default_factory=Counter)
    above: Counter[int] = field(default_factory=Counter)


def best_cuts(table: DecisionTable, counts: Relation, large_enough: Sql) -> dict[tuple[int, int], Cut]:
    """For each (part, ordered attribute) of `counts`, the cut that leaves the least entropy; the lowest on a tie."""
    ordered = where("ordered", counts, table.is_ordered())
    sides = query("sources/tables/count_sides", counts=ordered)
    shortlist: dict[tuple[int, int], dict[int, Cut]] = {}
    asked = query("sources/tables/best_cuts", sides=sides, large_enough=large_enough, unit=float(UNIT))
    for part, attribute, rank, next_rank, tried, label, below, above in table.workspace.fetch(asked):
        cut = shortlist.setdefault((part, attribute), {}).setdefault(rank, Cut(rank, next_rank, tried))
        cut.below[label], cut.above[label] = below, above
    return {
        key: min(
            cuts.values(), key=lambda cut: (round(mean_entropy([cut.below, cut.above]), PLACES), cut.rank)
        )
        for key, cuts in shortlist.items()
    }
