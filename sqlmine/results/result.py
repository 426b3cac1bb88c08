"""What every miner returns: a handle on its published tables, and the `_run` that describes them."""

from __future__ import annotations

import json
import os
import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

from sqlglot import exp

from sqlmine.engines.base import Row
from sqlmine.engines.names import abbreviated
from sqlmine.engines.publishing import RUN, Published
from sqlmine.engines.queries import Node, Query, as_query, bytewise, columns, select_all, sql
from sqlmine.engines.types import Column, schema
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError, counted, needs_extra
from sqlmine.progress import log
from sqlmine.results.handle import Handle
from sqlmine.results.output import skip_remarks
from sqlmine.version import __version__

if TYPE_CHECKING:
    import pandas as pd
    from plotly.graph_objects import Figure

FORMAT_VERSION = 1

_RUN_COLUMNS = schema(
    format_version="INT",
    kind="TEXT",
    parameters="TEXT",
    rows_read="BIGINT",
    rows_skipped="TEXT",
    summary="TEXT",
    notes="TEXT",
    tables="TEXT",
    seconds="DOUBLE",
    finished_at="TIMESTAMP",
    sqlmine_version="TEXT",
)


def recorded(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments of a call that `_run` keeps: not the connection or a source, which may hold secrets."""
    return {
        name: value
        for name, value in arguments.items()
        if name not in ("con", "source", "hierarchy", "names", "rules") and value is not None
    }


def _plain(value: object) -> object:
    return list(value) if isinstance(value, Collection) else str(value)


@dataclass
class Run:
    """The one row of `<into>_run`. Its dictionaries and lists are stored as JSON."""

    kind: str
    parameters: dict[str, Any]
    rows_read: int = 0
    rows_skipped: dict[str, int] = field(default_factory=dict)
    summary: dict[str, Any] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    tables: list[str] = field(default_factory=list)
    seconds: float = 0.0

    def to_row(self) -> Row:
        def text(value: object) -> str:
            return json.dumps(value, ensure_ascii=False, default=_plain)

        skipped = {cause: rows for cause, rows in self.rows_skipped.items() if rows}
        facts = (
            text(self.parameters),
            self.rows_read,
            *map(text, (skipped, self.summary, self.notes, self.tables)),
        )
        return (
            FORMAT_VERSION,
            self.kind,
            *facts,
            self.seconds,
            datetime.now(UTC).replace(tzinfo=None),
            __version__,
        )

    @classmethod
    def from_row(cls, row: Row) -> Run:
        if row[0] > FORMAT_VERSION:
            raise SqlmineError(
                f"This result has format {row[0]}, from a newer sqlmine. Upgrade sqlmine to read it."
            )
        _, kind, parameters, rows_read, skipped, summary, notes, tables, seconds, *_ = row
        skipped, summary, notes, tables = map(json.loads, (skipped, summary, notes, tables))
        return cls(kind, json.loads(parameters), rows_read, skipped, summary, notes, tables, seconds)


class Result(Handle):
    """The tables of one run. They stay in the database; each is fetched only when asked for."""

    #: The table that best sums the result up, and its columns worth a first look (empty for all).
    main: ClassVar[str]
    headline: ClassVar[tuple[str, ...]] = ()
    #: The ORDER BY of each table, in our own SQL.
    orders: ClassVar[Mapping[str, str]] = {}

    def __init__(self, workspace: Workspace, published: Published, run: Run) -> None:
        super().__init__(workspace.engine, published, owns_engine=workspace.owns_engine)
        self.run, self._columns = run, dict[str, list[Column]]()

    @classmethod
    def publish(cls, workspace: Workspace, run: Run) -> Self:
        """Publish what the workspace has staged, with its `_run`."""
        run.tables = workspace.staged
        run.seconds = round(time.perf_counter() - workspace.started, 3)
        row = run.to_row()
        workspace.stage(RUN, workspace.values(RUN, _RUN_COLUMNS, [row]))
        published = workspace.publish()
        for note in run.notes:
            log.warning(note)
        return cls(workspace, published, Run.from_row(row))

    @property
    def tables(self) -> dict[str, str]:
        """Each table's full name, ready to put in a query."""
        return self.full_names()

    def select(self, key: str, limit: int | None = None, names: tuple[str, ...] = ()) -> Query:
        """The query that reads one table in its natural order."""
        tree = exp.select(*columns(names) or [exp.Star()]).from_(self.stored(key).node())
        if order := self.order(key):
            tree = tree.order_by(*order, dialect="duckdb")
        types = {each.name: each for each in self.describe(key)}
        for term in tree.find_all(exp.Ordered):
            if isinstance(term.this, exp.Column) and term.this.name in types:
                term.set("this", bytewise(types[term.this.name], term.this))
        return as_query(key, tree if limit is None else tree.limit(limit))

    def order(self, key: str) -> list[Node]:
        if key not in self.orders:
            return []
        names = {each.name for each in self.describe(key)}
        groups = [
            exp.Ordered(this=each, nulls_first=False) for each in columns(self.by) if each.name in names
        ]
        return [*sql(f"SELECT 1 ORDER BY {self.orders[key]}").args["order"].expressions, *groups]

    def describe(self, key: str) -> list[Column]:
        if key not in self._columns:
            whole = {abbreviated(name): name for name in self.by}
            with self.reading():
                found = self.engine.describe(select_all(self.stored(key)))
            self._columns[key] = [Column(whole.get(each.name, each.name), each.type) for each in found]
        return self._columns[key]

    @property
    def by(self) -> tuple[str, ...]:
        """The columns that name its groups."""
        return tuple(self.run.parameters.get("by", ()))

    def table(self, key: str, limit: int | None = None) -> pd.DataFrame:
        """One of the tables, or its first rows, as a DataFrame."""
        with self.reading():
            return self.engine.frame(self.select(key, limit))

    def rows(
        self, key: str, limit: int | None = None, names: tuple[str, ...] = ()
    ) -> tuple[list[str], list[Row]]:
        """The column names and the rows of one table, as plain Python values."""
        with self.reading():
            return self.engine.values(self.select(key, limit, names))

    def preview(self, limit: int | None = 10) -> tuple[list[str], list[Row]]:
        return self.rows(self.main, limit, self.headline and self.by + self.headline)

    def title(self) -> str:
        """One line that says what was found."""
        raise NotImplementedError

    def text(self) -> str | None:
        """The result as lines of text, if that shows it better than a table."""
        return None

    def remarks(self) -> list[str]:
        """What the reader should know beside the title."""
        skipped = skip_remarks(self.run.rows_skipped)
        return [f"Read {counted(self.run.rows_read, 'row')} in {self.run.seconds:.2f} s.", *skipped]

    def report(self, path: str | os.PathLike[str], *others: Result) -> Path:
        """Write one HTML file that works offline. Other results, such as an evaluation, follow on the same page."""
        with needs_extra("report"):
            from sqlmine.report.page import write
        return write([self, *others], path)

    def charts(self) -> dict[str, Figure]:
        """The report's charts by name, as Plotly figures."""
        with needs_extra("report"):
            from sqlmine.report.page import sections
            from sqlmine.report.sections import Chart
        return {each.name: each.figure for each in sections(self) if isinstance(each, Chart)}

    def __repr__(self) -> str:
        from sqlmine.report.terminal import as_text

        return as_text(self) if self.is_readable else self._unreadable()

    def _repr_html_(self) -> str | None:
        from sqlmine.report.notebook import as_html

        return as_html(self) if self.is_readable else None
