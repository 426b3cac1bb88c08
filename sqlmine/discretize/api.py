"""The public function that turns numbers into labelled bins."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import inf, isfinite
from typing import Any

from sqlmine.arguments import Names, one_of, whole
from sqlmine.discretize.cut_points import Cuts, equal_frequency, equal_width, fayyad_irani, midpoints
from sqlmine.discretize.result import Bins, bin_of
from sqlmine.engines.connect import Connection
from sqlmine.engines.queries import inline
from sqlmine.engines.types import schema
from sqlmine.engines.workspace import open_workspace
from sqlmine.errors import SqlmineError
from sqlmine.results.output import connection_for
from sqlmine.results.result import Run, recorded
from sqlmine.sources.tables.decision_table import Attribute, profile, refuse_if_blank, without_identifiers
from sqlmine.sources.tables.examples import Examples, Roles, read_examples
from sqlmine.sources.values import normalised

METHODS = ("width", "frequency", "cuts", "mdl")
MAX_BINS = 1_000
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
        refuse_if_blank(attributes)
        if given is not None:
            cuts = dict.fromkeys(attributes, given)
        elif method == "width":
            cuts = {each: equal_width(examples, each, count) for each in attributes}
        else:
            ranks = (
                fayyad_irani(examples, attributes)
                if method == "mdl"
                else equal_frequency(examples, attributes, count)
            )
            cuts = midpoints(examples, ranks, closed)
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


def _bin_rows(
    examples: Examples, cuts: Cuts, closed: str, labels: Sequence[str] | None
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
