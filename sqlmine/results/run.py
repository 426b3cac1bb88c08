"""The table `_run`, which describes a result."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from typing import Any

from sqlmine.engines.base import Row
from sqlmine.engines.types import schema
from sqlmine.errors import SqlmineError
from sqlmine.version import __version__

FORMAT_VERSION = 2

RUN_COLUMNS = schema(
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


def _plain(value: object) -> object:
    return list(value) if isinstance(value, Collection) else str(value)


@dataclass
class Run:
    """The one row of `<into>_run`. Its dictionaries and lists are stored as JSON."""

    kind: str
    parameters: dict[str, Any]
    rows_read: int
    rows_skipped: dict[str, int]
    summary: dict[str, Any]
    notes: list[str]
    tables: list[str]
    seconds: float

    def to_row(self) -> Row:
        text = partial(json.dumps, ensure_ascii=False, default=_plain)
        skipped = {cause: rows for cause, rows in self.rows_skipped.items() if rows}
        described = map(text, (skipped, self.summary, self.notes, self.tables))
        facts = (text(self.parameters), self.rows_read, *described)
        finished_at = datetime.now(UTC).replace(tzinfo=None)
        return FORMAT_VERSION, self.kind, *facts, self.seconds, finished_at, __version__

    @classmethod
    def from_row(cls, row: Row) -> Run:
        if row[0] > FORMAT_VERSION:
            raise SqlmineError(
                f"This result has format {row[0]}, from a newer sqlmine. Upgrade sqlmine to read it."
            )
        _, kind, parameters, rows_read, skipped, summary, notes, tables, seconds, *_ = row
        skipped, summary, notes, tables = map(json.loads, (skipped, summary, notes, tables))
        return cls(kind, json.loads(parameters), rows_read, skipped, summary, notes, tables, seconds)
