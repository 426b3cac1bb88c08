"""One table that a method wrote, such as predictions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from sqlmine.engines.base import Engine, Row
from sqlmine.engines.connect import Connection
from sqlmine.engines.publishing import WHOLE, Published
from sqlmine.engines.queries import Query, Table, limited, select_all
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import counted
from sqlmine.progress import log
from sqlmine.results.handle import Handle

if TYPE_CHECKING:
    import pandas as pd


class Output(Handle):
    """It stays in the database, and can be the source of any miner."""

    size = 0
    rows_skipped: Mapping[str, int] = {}
    notes: Sequence[str] = ()

    @classmethod
    def of_scratch(cls, engine: Engine, table: Table) -> Output:
        return cls(engine, Published({WHOLE: table}))

    @classmethod
    def publish(
        cls, workspace: Workspace, rows: Query, skipped: Mapping[str, int], notes: Sequence[str] = ()
    ) -> Output:
        size = workspace.size(workspace.stage(WHOLE, rows))
        output = cls(workspace.engine, workspace.publish())
        output.size, output.rows_skipped, output.notes = size, skipped, notes
        for note in notes:
            log.warning(note)
        return output

    def remarks(self) -> list[str]:
        return [f"{counted(self.size, 'row')}.", *skip_remarks(self.rows_skipped)]

    @property
    def name(self) -> str:
        """The table's full name, ready to put in a query."""
        return self.full_names()[WHOLE]

    def df(self, limit: int | None = None) -> pd.DataFrame:
        """The rows, or the first few, as a DataFrame."""
        with self.reading():
            return self.engine.frame(self._select(limit))

    def rows(self, limit: int | None = None) -> tuple[list[str], list[Row]]:
        """The column names and the rows, as plain Python values."""
        with self.reading():
            return self.engine.values(self._select(limit))

    def _select(self, limit: int | None) -> Query:
        rows = select_all(self.stored(WHOLE))
        return rows if limit is None else limited(rows, limit)

    def __repr__(self) -> str:
        if not self.is_readable:
            return self._unreadable()
        return "\n".join([self.name, *(f"-- {note}" for note in self.notes), repr(self.df(10))])


def connection_for(source: object, con: Connection) -> Connection:
    """With no `con`, an output is mined where it is."""
    return source.engine if con is None and isinstance(source, Output) else con


def skip_remarks(skipped: Mapping[str, int]) -> list[str]:
    return [f"Skipped {rows:,} with {cause}." for cause, rows in skipped.items() if rows]
