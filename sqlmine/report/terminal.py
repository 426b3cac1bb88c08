"""Results as tables in a terminal."""

from __future__ import annotations

import io
from collections.abc import Sequence
from numbers import Number
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from sqlmine.report.values import readable, visible

if TYPE_CHECKING:
    from sqlmine.engines.base import Row
    from sqlmine.results import Result


def table(header: Sequence[str], rows: Sequence[Row]) -> Table:
    drawn = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for position, name in enumerate(header):
        is_number = any(isinstance(row[position], Number) for row in rows)
        drawn.add_column(
            Text(visible(name)), justify="right" if is_number else "left", overflow="fold", no_wrap=is_number
        )
    for row in rows:
        drawn.add_row(
            *(Text(readable(value)) for value in row)
        )  # as Text, so that no value is read as markup
    return drawn


def plain(header: Sequence[str], rows: Sequence[Row]) -> str:
    page = io.StringIO()
    Console(file=page, width=120, force_jupyter=False, color_system=None).print(table(header, rows))
    return "\n".join(line.rstrip() for line in page.getvalue().splitlines())


def as_text(result: Result) -> str:
    body = result.text() or plain(*result.preview())
    # As comments, so that a printed model can be read back as rules.
    heading = (f"-- {line}" for line in (result.title(), *result.run.notes))
    return "\n".join(map(visible, [*heading, *body.split("\n")]))
