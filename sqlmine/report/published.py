"""All that a report knows of a result: the tables of docs/results.md, and how it introduces itself."""

from collections.abc import Sequence
from typing import Any, Protocol

lazy from sqlmine.engines.base import Row
lazy from sqlmine.engines.queries import Query, Table


class Printable(Protocol):
    notes: Sequence[str]

    def title(self) -> str: ...
    def preview(self, limit: int | None = 10) -> tuple[list[str], list[Row]]: ...


class RunRow(Protocol):
    """Some columns of `_run`."""

    kind: str
    parameters: dict[str, Any]
    summary: dict[str, Any]
    tables: list[str]


class Reportable(Printable, Protocol):
    by: tuple[str, ...]

    @property
    def run(self) -> RunRow: ...
    def remarks(self) -> list[str]: ...
    def rows(self, key: str, limit: int | None = None) -> tuple[list[str], list[Row]]: ...
    def query_text(self, key: str, limit: int | None = None) -> str: ...
    def stored(self, key: str) -> Table: ...
    def fetch(self, query: Query) -> list[Row]: ...
