"""One table that a method wrote, such as predictions."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from sqlmine.engines.base import Engine, Row
from sqlmine.engines.connect import Connection
from sqlmine.engines.publishing import WHOLE
from sqlmine.engines.queries import Query, Table, limited, select_all
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import counted

if TYPE_CHECKING:
    import pandas as pd


class Output:
    """It stays in the database, and can be the source of any miner."""

    def __init__(self, engine: Engine, stored: Table, *, temporary: bool = False) -> None:
        self.engine, self.stored, self._temporary = engine, stored, temporary
        self.size = 0
        self.rows_skipped: Mapping[str, int] = {}

    @classmethod
    def publish(cls, workspace: Workspace, rows: Query, skipped: Mapping[str, int]) -> Output:
        size = workspace.size(workspace.stage(WHOLE, rows))
        output = cls(workspace.engine, workspace.publish()[WHOLE], temporary=workspace.is_temporary)
        output.size, output.rows_skipped = size, skipped
        return output

    def remarks(self) -> list[str]:
        return [f"{counted(self.size, 'row')}.", *skip_remarks(self.rows_skipped)]

    @property
    def name(self) -> str:
        """The table's full name, ready to put in a query."""
        return self.engine.render(self.stored)

    def df(self, limit: int | None = None) -> pd.DataFrame:
        """The rows, or the first few, as a DataFrame."""
        with self.engine.session():
            return self.engine.frame(self._select(limit))

    def rows(self, limit: int | None = None) -> tuple[list[str], list[Row]]:
        """The column names and the rows, as plain Python values."""
        with self.engine.session():
            header = [each.name for each in self.engine.describe(self._select(None))]
            return header, self.engine.run("read", self._select(limit))

    def _select(self, limit: int | None) -> Query:
        return select_all(self.stored) if limit is None else limited(select_all(self.stored), limit)

    def close(self) -> None:
        """Drop the table if it is temporary."""
        if self._temporary:
            self.engine.drop(self.stored)

    def __enter__(self) -> Output:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"{self.name}\n{self.df(10)!r}"


def connection_for(source: object, con: Connection) -> Connection:
    """An output is mined where it is."""
    return source.engine if isinstance(source, Output) else con


def skip_remarks(skipped: Mapping[str, int]) -> list[str]:
    return [f"Skipped {rows:,} with {cause}." for cause, rows in skipped.items() if rows]
