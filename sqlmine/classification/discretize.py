"""Turn numbers into labelled bins: by width, by frequency, at given cuts, or by Fayyad and Irani (1993)."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from math import inf, isfinite, log2
from typing import Any, TypeAlias

from sqlmine.arguments import Names, one_of, whole
from sqlmine.classification.bins import Bins, bin_of
from sqlmine.engines.connect import Connection
from sqlmine.engines.output import connection_for
from sqlmine.engines.queries import inline, query, sql
from sqlmine.engines.types import schema
from sqlmine.engines.workspace import open_workspace
from sqlmine.errors import SqlmineError
from sqlmine.results import Run, recorded
from sqlmine.sources.cuts import Cut, best_cuts, entropy, mean_entropy
from sqlmine.sources.decision_table import Attribute, DecisionTable, look_up, profile, without_identifiers
from sqlmine.sources.examples import UNIT, Examples, Roles, read_examples
from sqlmine.sources.values import between, normalised

METHODS = ("width", "frequency", "cuts", "mdl")
MAX_BINS = 1_000
_Cuts: TypeAlias = dict[Attribute, list[float]]
_BIN_COLUMNS = schema(
    attribute="TEXT",
    bin="INT",
    label="TEXT",
    lower_bound="DOUBLE",
    upper_bound="DOUBLE",
    closed="TEXT",
    count="BIGINT",
)


def discretize(
    source: object,
    *,
    con: Connection = None,
    into: str | None = None,
    columns: Names = None,
    exclude: Names = None,
    method: str | None = None,
    bins: int | Sequence[float] | None = None,
    labels: Sequence[str] | None = None,
    target: str | None = None,
    closed: str | None = None,
) -> Bins:
    """Cut numeric columns into bins that cover every number. `apply` then gives the binned table.

    Args:
        columns: The columns to cut. Left out: every numeric one but identifiers.
        method: "width", "frequency", "cuts" or "mdl". Left out: "cuts" if `bins` lists cut points,
            "mdl" if there is a `target`, and otherwise "frequency".
        bins: How many bins, by default as many as `labels` or else 5; or the cut points.
        labels: A name for each bin, from the lowest up. Left out: its interval.
        target: The classes that "mdl" separates.
        closed: The end of a bin that holds its cut: "left" for given cuts, otherwise "right".
    """
    run = Run("discretize", recorded(locals()))
    given = _given_cuts(bins) if isinstance(bins, Iterable) else None
    method = one_of(
        "method", method or ("cuts" if given is not None else "mdl" if target else "frequency"), METHODS
    )
    closed = one_of("closed", closed or ("left" if method == "cuts" else "right"), ["left", "right"])
    if (method == "cuts") != (given is not None) or (method == "mdl" and (not target or bins is not None)):
        raise SqlmineError(
            "Cut points in `bins` go with `method='cuts'`; `method='mdl'` needs `target` and no `bins`."
        )
    count = (
        len(given) + 1
        if given is not None
        else whole("bins", len(labels or range(5)) if bins is None else bins)
    )
    if count > MAX_BINS:
        raise SqlmineError(f"`bins` asks for {count:,} bins; the limit is {MAX_BINS:,}.")
    with open_workspace(connection_for(source, con), into, ["bins", "run"]) as workspace:
        examples = read_examples(workspace, source, Roles.of(target, columns, exclude))
        attributes, run.notes = without_identifiers(examples, _numeric(examples))
        if not attributes:
            raise SqlmineError(" ".join(["There is no numeric column to cut.", *run.notes]))
        if given is not None:
            cuts = dict.fromkeys(attributes, given)
        elif method == "width":
            cuts = {each: _equal_width(examples, each, count) for each in attributes}
        else:
            ranks = (
                _fayyad_irani(examples, attributes)
                if method == "mdl"
                else _equal_frequency(examples, attributes, count)
            )
            cuts = _midpoints(examples, ranks, closed)
        rows = _bin_rows(examples, cuts, closed, labels)
        workspace.stage("bins", workspace.values("bins", _BIN_COLUMNS, rows))
        examples.record(run)
        run.summary = {"bins": len(rows), "attributes": [each.column.to_json() for each in attributes]}
        return Bins.publish(workspace, run)


def _given_cuts(bins: Iterable[Any]) -> list[float]:
    try:
        cuts = [float(cut) for cut in bins]
    except (TypeError, ValueError):
        cuts = [inf]
    if not all(map(isfinite, cuts)) or any(low >= high for low, high in pairwise(cuts)):
        raise SqlmineError(f"Cut points in `bins` must be finite numbers in rising order, not {bins!r}.")
    return cuts


def _numeric(examples: Examples) -> list[Attribute]:
    for each in examples.attributes:
        if examples.roles.columns is not None and not each.kind.is_number:
            raise SqlmineError(f"The column {each.name!r} holds {each.kind} values, not numbers.")
    return [each for each in profile(examples) if each.column.kind.is_number]


def _equal_width(examples: Examples, of: Attribute, bins: int) -> list[float]:
    template = "SELECT MIN(number), MAX(number) FROM $d WHERE attribute = $index AND ABS(number) < $infinity"
    low, high = examples.workspace.fetch_row(
        inline("range", template, d=of.dictionary, index=of.index, infinity=inf)
    )
    steps = range(1, bins) if low != high else ()
    return sorted({float(f"{low + (high - low) * step / bins:.14g}") for step in steps})


def _equal_frequency(
    examples: Examples, attributes: list[Attribute], bins: int
) -> dict[Attribute, list[int]]:
    """Equal values stay together, so a column can get fewer bins than were asked for."""

    def ranks(of: Attribute) -> list[int]:
        asked = query(
            "classification/discretize/equal_frequency",
            dictionary=of.dictionary,
            attribute=of.index,
            bins=bins,
            known=of.known,
        )
        return [rank for (rank,) in examples.workspace.fetch(asked)]

    return {each: ranks(each) if each.known else [] for each in attributes}


def _fayyad_irani(examples: Examples, attributes: list[Attribute]) -> dict[Attribute, list[int]]:
    """Cut every open interval at its best point, for as long as the cut pays for itself."""
    table, workspace = DecisionTable(examples, attributes), examples.workspace
    counts, ranks = workspace.store(table.count_values()), {each: list[int]() for each in attributes}
    intervals = [(each.index, 1, each.size) for each in attributes]
    while intervals:
        columns = schema(part="INT", attribute="INT", first_rank="INT", last_rank="INT")
        listed = workspace.values(
            "intervals", columns, [(part, *each) for part, each in enumerate(intervals)]
        )
        parts = query("classification/discretize/count_intervals", counts=counts, intervals=listed)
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


def _midpoints(examples: Examples, ranks: Mapping[Attribute, list[int]], closed: str) -> _Cuts:
    values = look_up(
        examples.workspace, [(each, rank + step) for each in ranks for rank in ranks[each] for step in (0, 1)]
    )

    def cut(of: Attribute, rank: int) -> float:
        low, high = values[of.index, rank], values[of.index, rank + 1]
        return float(between(low, high, of.column, fallback=low if closed == "right" else high))

    return {each: sorted({cut(each, rank) for rank in ranks[each]}) for each in ranks}


def _bin_rows(
    examples: Examples, cuts: _Cuts, closed: str, labels: Sequence[str] | None
) -> list[tuple[Any, ...]]:
    rows = []
    for each, points in cuts.items():
        bounds = list(pairwise([-inf, *points, inf]))
        if labels is not None and len(labels) != len(bounds):
            raise SqlmineError(
                f"The column {each.name!r} has {len(bounds)} bins, but there are {len(labels)} `labels`."
            )
        position = bin_of(
            examples.value(each.name),
            [normalised(cut, each.column) for cut in points],
            closed,
            range(len(bounds)),
        )
        template = "SELECT bin, COUNT(*) FROM (SELECT $position AS bin FROM $rows) AS b GROUP BY bin"
        sizes = examples.workspace.engine.lookup(
            inline("count_bins", template, position=position, rows=examples.rows)
        )
        for number, (low, high) in enumerate(bounds):
            label = _interval(low, high, closed) if labels is None else str(labels[number])
            rows.append((each.name, number + 1, label, low, high, closed, sizes.get(number, 0)))
    return rows


def _interval(low: float, high: float, closed: str) -> str:
    opening = "[" if closed == "left" and isfinite(low) else "("
    closing = "]" if closed == "right" and isfinite(high) else ")"
    return f"{opening}{repr(low).removesuffix('.0')}, {repr(high).removesuffix('.0')}{closing}"
