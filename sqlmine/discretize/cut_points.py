"""Where to cut a number: by width, by frequency, or by Fayyad and Irani's criterion (1993)."""

from collections.abc import Mapping
from math import inf, log2
from typing import NamedTuple

from sqlmine.engines.queries import inline, query, sql
from sqlmine.engines.types import schema
from sqlmine.sources.tables.attributes import Attribute, look_up
from sqlmine.sources.tables.cuts import Cut, best_cuts, entropy, mean_entropy
from sqlmine.sources.tables.decision_table import DecisionTable
from sqlmine.sources.tables.examples import UNIT, Examples
from sqlmine.sources.values import between

type Cuts = dict[Attribute, list[float]]


class Cutting(NamedTuple):
    method: str
    bins: int
    #: The cut points of the method "cuts".
    given: list[float]
    closed: str


def cut_points(examples: Examples, attributes: list[Attribute], asked: Cutting) -> Cuts:
    match asked.method:
        case "cuts":
            return dict.fromkeys(attributes, asked.given)
        case "width":
            return {each: equal_width(examples, each, asked.bins) for each in attributes}
        case "mdl":
            return midpoints(examples, fayyad_irani(examples, attributes), asked.closed)
        case _:
            return midpoints(examples, equal_frequency(examples, attributes, asked.bins), asked.closed)


def equal_width(examples: Examples, of: Attribute, bins: int) -> list[float]:
    template = "SELECT MIN(number), MAX(number) FROM $d WHERE attribute = $index AND ABS(number) < $infinity"
    low, high = examples.workspace.fetch_row(
        inline("range", template, d=of.dictionary, index=of.index, infinity=inf)
    )
    steps = range(1, bins) if low != high else ()
    return sorted({float(f"{low + (high - low) * step / bins:.14g}") for step in steps})


def equal_frequency(examples: Examples, attributes: list[Attribute], bins: int) -> dict[Attribute, list[int]]:
    """Equal values stay together, so a column can get fewer bins than were asked for."""

    def ranks(of: Attribute) -> list[int]:
        asked = query(
            "discretize/equal_frequency",
            dictionary=of.dictionary,
            attribute=of.index,
            bins=bins,
            known=of.known,
        )
        return [rank for (rank,) in examples.workspace.fetch(asked)]

    return {each: ranks(each) if each.known else [] for each in attributes}


def fayyad_irani(examples: Examples, attributes: list[Attribute]) -> dict[Attribute, list[int]]:
    """Cut every open interval at its best point, for as long as the cut pays for itself."""
    table, workspace = DecisionTable.of(examples, attributes), examples.workspace
    counts = workspace.store(table.count_values())
    ranks = {each: list[int]() for each in attributes}
    intervals = [(each.index, 1, each.size) for each in attributes]
    while intervals:
        columns = schema(part="INT", attribute="INT", first_rank="INT", last_rank="INT")
        listed = workspace.values(
            "intervals", columns, [(part, *each) for part, each in enumerate(intervals)]
        )
        parts = query("discretize/count_intervals", counts=counts, intervals=listed)
        halves = []
        for (part, index), cut in best_cuts(table, parts, large_enough=sql("TRUE")).items():
            if _pays(cut):
                ranks[table.attributes[index]].append(cut.rank)
                halves += [(index, intervals[part][1], cut.rank), (index, cut.next_rank, intervals[part][2])]
        intervals = halves
    return ranks


def _pays(cut: Cut) -> bool:
    """The minimum description length criterion."""
    whole, below, above = (+counts for counts in (cut.below + cut.above, cut.below, cut.above))
    rows, gain = whole.total() / UNIT, entropy(whole.values()) - mean_entropy([below, above])
    coding = [len(counts) * entropy(counts.values()) for counts in (whole, below, above)]
    return gain > (log2(rows - 1) + log2(3 ** len(whole) - 2) - (coding[0] - coding[1] - coding[2])) / rows


def midpoints(examples: Examples, ranks: Mapping[Attribute, list[int]], closed: str) -> Cuts:
    values = look_up(
        examples.workspace, [(each, rank + step) for each in ranks for rank in ranks[each] for step in (0, 1)]
    )

    def cut(of: Attribute, rank: int) -> float:
        low, high = values[of.index, rank], values[of.index, rank + 1]
        return float(between(low, high, of.column, fallback=low if closed == "right" else high))

    return {each: sorted({cut(each, rank) for rank in ranks[each]}) for each in ranks}
