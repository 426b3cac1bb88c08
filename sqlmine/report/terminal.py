"""Results as tables in a terminal."""

import io
from collections.abc import Sequence
from numbers import Number

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from sqlmine.report.values import readable
lazy from sqlmine.engines.base import Row

_NARROWEST_TEXT, _GAP = 24, 3


def plain(header: Sequence[str], rows: Sequence[Row], width: int = 120) -> str:
    """Long text wraps to fit the width. Nothing is ever cut off, so a table of many columns may pass it."""
    drawn, least = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False), 0
    # As Text, so that no value is read as markup.
    cells = [[Text(readable(value)) for value in row] for row in (header, *rows)]
    for position, name in enumerate(cells[0]):
        is_number = any(isinstance(row[position], Number) for row in rows)
        widest = max(row[position].cell_len for row in cells)
        is_whole = is_number or widest <= _NARROWEST_TEXT
        drawn.add_column(name, justify="right" if is_number else "left", overflow="fold", no_wrap=is_whole)
        least += _GAP + (widest if is_whole else _NARROWEST_TEXT)
    for row in cells[1:]:
        drawn.add_row(*row)
    page = io.StringIO()
    Console(file=page, width=max(width, least), force_jupyter=False, color_system=None).print(drawn)
    return "\n".join(line.rstrip() for line in page.getvalue().splitlines())
