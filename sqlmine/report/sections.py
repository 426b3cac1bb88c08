"""The parts that a report is made of, and the rows that they show."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from html import escape
from itertools import accumulate
from typing import Any

lazy from plotly.graph_objects import Figure

from sqlmine.engines.queries import inline
from sqlmine.report.published import Reportable

type Record = dict[str, Any]
# A row's text appears in its cell, its sentence and a chart, so these keep a page to a few megabytes.
MAX_ROWS, _MAX_TEXT = 2_000, 300_000


@dataclass(frozen=True)
class Rows:
    """The first rows of one of a result's tables."""

    key: str
    records: list[Record]
    total: int
    sql: str

    @classmethod
    def of(cls, result: Reportable, key: str, most: int = MAX_ROWS) -> Rows:
        header, rows = result.rows(key, most)
        records = [dict(zip(header, row, strict=True)) for row in rows]
        lengths = (
            sum(len(ascii(escape(str(cell)))) for cell in row if isinstance(cell, str | list)) for row in rows
        )
        shown = sum(length <= _MAX_TEXT for length in accumulate(lengths))
        ((total,),) = result.fetch(inline("size", "SELECT COUNT(*) FROM $t", t=result.stored(key)))
        return cls(key, records[:shown], total, result.query_text(key, shown))

    def column(self, name: str) -> list[Any]:
        return [record[name] for record in self.records]


@dataclass(frozen=True)
class Chart:
    name: str
    title: str
    caption: str
    figure: Figure
    is_wide: bool = False


@dataclass(frozen=True)
class Listing:
    """A table to search and sort. The first of its `columns` carries the row's `sentence`."""

    title: str
    rows: Rows
    columns: Sequence[str]
    sentence: Callable[[Record], str] | None = None
    #: Columns that the reader can set a least value for.
    filters: Sequence[str] = ()
