"""One HTML file that holds everything it needs."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from itertools import groupby
from math import isinf
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from plotly.offline import get_plotlyjs

from sqlmine.association.result import AssociationRules, FrequentItemsets, RecountedRules
from sqlmine.classification.model.evaluation import Evaluation
from sqlmine.classification.model.result import Model
from sqlmine.discretize.result import Bins
from sqlmine.errors import SqlmineError
from sqlmine.report import association, classification, rough
from sqlmine.report.sections import Chart, Listing
from sqlmine.report.values import readable, visible
from sqlmine.results.result import Result
from sqlmine.rough.result import Approximations, Reducts
from sqlmine.version import __version__

_SECTIONS: dict[type[Result], Callable[[Any], Iterable[Chart | Listing]]] = {
    FrequentItemsets: association.itemsets,
    AssociationRules: association.rules,
    RecountedRules: association.recounted,
    Model: classification.model,
    Evaluation: classification.evaluation,
    Bins: classification.bins,
    Reducts: rough.reducts,
    Approximations: rough.approximations,
}


def sections(result: Result) -> list[Chart | Listing]:
    return list(next(_SECTIONS[kind] for kind in type(result).__mro__ if kind in _SECTIONS)(result))


def write(results: Sequence[Result], path: str | os.PathLike[str]) -> Path:
    """A slip in the path must not cost the user a database or a data file, so only HTML is ever replaced."""
    target = Path(path).expanduser()
    if target.is_file() and target.suffix.lower() not in (".html", ".htm"):
        raise SqlmineError(f"{str(target)!r} exists and is not an HTML file, so it will not be replaced.")
    page = render(results)
    try:
        target.write_text(page, encoding="utf-8")
    except OSError as error:
        raise SqlmineError(f"Cannot write {str(target)!r}: {error.strerror}.") from None
    return target


def render(results: Sequence[Result]) -> str:
    environment = Environment(
        loader=PackageLoader("sqlmine.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"readable": readable, "visible": visible, "sort_key": _sort_key, "plain": _plain}
    parts = [
        (
            result,
            [
                (is_chart, list(group))
                for is_chart, group in groupby(sections(result), lambda each: isinstance(each, Chart))
            ],
        )
        for result in results
    ]
    return environment.get_template("page.html").render(
        parts=parts, plotly=get_plotlyjs(), version=__version__
    )


def _sort_key(value: object) -> str | None:
    """A number as JavaScript reads it, or None for any other value."""
    if isinstance(value, bool) or not isinstance(value, int | float | Decimal):
        return None
    return str(Decimal(value)) if isinf(value) else str(value)


def _plain(chart: Chart) -> Any:
    return json.loads(chart.figure.to_json())
