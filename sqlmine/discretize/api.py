"""The public function that turns numbers into labelled bins."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import inf, isfinite
from typing import Any

from sqlmine.arguments import whole
from sqlmine.discretize.cut_points import Cuts, Cutting, cut_points
from sqlmine.discretize.keywords import DiscretizeCall
from sqlmine.discretize.result import Bins, bin_of
from sqlmine.engines.queries import query
from sqlmine.engines.types import schema
from sqlmine.errors import SqlmineError
from sqlmine.keywords import takes
from sqlmine.results.job import start
from sqlmine.sources.tables.attributes import Attribute, profile, refuse_if_blank, without_identifiers
from sqlmine.sources.tables.examples import Examples, Roles, read_examples
from sqlmine.sources.values import normalised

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


@takes(DiscretizeCall)
def discretize(call: DiscretizeCall) -> Bins:
    """Cut numeric columns into bins that cover every number. `apply` then gives the binned table."""
    cutting = _cutting(call)
    with start("discretize", call, ["bins"]) as job:
        examples = read_examples(job.workspace, call.source, Roles.of(call))
        attributes, notes = without_identifiers(examples, _numeric(examples))
        if not attributes:
            raise SqlmineError(" ".join(["There is no numeric column to cut.", *notes]))
        refuse_if_blank(attributes)
        rows = _bin_rows(examples, cut_points(examples, attributes, cutting), cutting.closed, call.labels)
        job.workspace.stage_rows("bins", _BIN_COLUMNS, rows)
        summary = {"bins": len(rows), "attributes": [each.column.to_json() for each in attributes]}
        return job.publish(Bins, examples.reading, summary, notes)


def _cutting(call: DiscretizeCall) -> Cutting:
    bins, has_cuts = call.bins, isinstance(call.bins, Iterable)
    given = _given_cuts(bins) if isinstance(bins, Iterable) else []
    method = call.method or ("cuts" if has_cuts else "mdl" if call.target else "frequency")
    if (method == "cuts") != has_cuts or (method == "mdl" and (not call.target or bins is not None)):
        raise SqlmineError(
            "Cut points in `bins` go with `method='cuts'`; `method='mdl'` needs `target` and no `bins`."
        )
    count = (
        len(given) + 1 if has_cuts else whole("bins", len(call.labels or range(5)) if bins is None else bins)
    )
    if count > MAX_BINS:
        raise SqlmineError(f"`bins` asks for {count:,} bins; the limit is {MAX_BINS:,}.")
    return Cutting(method, count, given, call.closed or ("left" if has_cuts else "right"))


def _given_cuts(bins: Iterable[Any]) -> list[float]:
    try:
        cuts = [float(cut) for cut in bins]
    except TypeError, ValueError:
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
        typed_points = [normalised(cut, each.column) for cut in points]
        position = bin_of(examples.values[each.name], typed_points, closed, range(len(bounds)))
        sizes = examples.workspace.lookup(query("discretize/count_bins", bin=position, rows=examples.rows))
        for number, (low, high) in enumerate(bounds):
            label = _interval(low, high, closed) if labels is None else str(labels[number])
            rows.append((each.name, number + 1, label, low, high, closed, sizes.get(number, 0)))
    return rows


def _interval(low: float, high: float, closed: str) -> str:
    opening = "[" if closed == "left" and isfinite(low) else "("
    closing = "]" if closed == "right" and isfinite(high) else ")"
    return f"{opening}{repr(low).removesuffix('.0')}, {repr(high).removesuffix('.0')}{closing}"
