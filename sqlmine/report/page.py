"""One HTML file that holds everything it needs."""

import json
import os
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from itertools import groupby
from math import isinf
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from plotly.graph_objects import Figure
from plotly.offline import get_plotlyjs

from sqlmine.errors import SqlmineError
from sqlmine.report import association, classification, decisions, rough
from sqlmine.report.published import Reportable
from sqlmine.report.sections import Chart, Listing
from sqlmine.report.values import readable, visible
from sqlmine.version import __version__

#: A result is told by the first of these tables that it has. Those that have `_rules` beside another go first.
_SECTIONS: dict[str, Callable[[Reportable], Iterable[Chart | Listing]]] = {
    "sweep": association.sweep,
    "changes": decisions.changes,
    "pairs": decisions.substitutes,
    "backtest": decisions.backtest,
    "conditions": classification.model,
    "rules": association.rules,
    "itemsets": association.itemsets,
    "confusion": classification.evaluation,
    "bins": classification.bins,
    "reducts": rough.reducts,
    "blocks": rough.approximations,
}


def sections(result: Reportable) -> list[Chart | Listing]:
    return list(next(shown for key, shown in _SECTIONS.items() if key in result.run.tables)(result))


def charts(result: Reportable) -> dict[str, Figure]:
    return {each.name: each.figure for each in sections(result) if isinstance(each, Chart)}


def write(results: Sequence[Reportable], path: str | os.PathLike[str]) -> Path:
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


def render(results: Sequence[Reportable]) -> str:
    environment = Environment(
        loader=PackageLoader("sqlmine.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"readable": readable, "visible": visible, "sort_key": _sort_key, "plain": _plain}
    parts = [(result, groupby(sections(result), lambda each: isinstance(each, Chart))) for result in results]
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
