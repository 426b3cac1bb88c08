"""A handle on the tables of one run. If a later run takes their names, it refuses to read them."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from typing import Self

from sqlmine.engines.base import Engine
from sqlmine.engines.publishing import Published
from sqlmine.engines.queries import Table
from sqlmine.engines.workspace import Workspace, open_workspace
from sqlmine.errors import QueryError, SqlmineError, suggest


class Handle:
    def __init__(self, engine: Engine, published: Published, *, owns_engine: bool = False) -> None:
        self.engine, self._published, self._owns_engine = engine, published, owns_engine
        self._is_closed = False

    def stored(self, key: str) -> Table:
        self._refuse_if_closed()
        tables = self._published.tables
        if key not in tables:
            raise SqlmineError(f"This result has no table {key!r}.{suggest(key, tables)}")
        return tables[key]

    def full_names(self) -> dict[str, str]:
        with self.reading():
            return {key: self.engine.render(table) for key, table in self._published.tables.items()}

    def is_in(self, engine: Engine) -> bool:
        """Whether `engine` sees these very tables, perhaps through another connection."""
        voucher = self._published.voucher
        if voucher is None or type(engine) is not type(self.engine):
            return engine.connection is self.engine.connection
        return engine.comment(voucher.table) == voucher.comment

    @property
    def is_readable(self) -> bool:
        if self._is_closed:
            return False
        with self.engine.session():
            return self.is_in(self.engine)

    def _refuse_if_closed(self) -> None:
        if self._is_closed:
            raise SqlmineError("This result is closed.")

    def verify(self) -> None:
        self._refuse_if_closed()
        if not self.is_readable:
            raise SqlmineError(
                f"The result {self._published.name!r} has been replaced or dropped since this handle was made. "
                "Use the later run's result, or `load` it again."
            )

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Checked afterwards, since the tables may be replaced while they are read."""
        with self.engine.session():
            self.verify()
            try:
                yield
            except QueryError:
                with suppress(QueryError):  # the failure may have ended the caller's transaction
                    self.verify()
                raise
            self.verify()

    def lend_to(self, workspace: Workspace) -> None:
        """The run reads these tables. It must not replace them, or publish if another run has."""
        self.verify()
        workspace.before_publishing(self.verify)
        if self.is_in(workspace.engine):
            workspace.protect(self._published.tables.values())

    @contextmanager
    def workspace(self, into: str | None, keys: Collection[str]) -> Iterator[Workspace]:
        """For a method that publishes tables of its own, which must not replace these."""
        with open_workspace(self.engine, into, keys) as workspace:
            workspace.protect(self._published.tables.values())
            yield workspace

    def close(self) -> None:
        """Drop the tables if they are temporary, and close the connection if sqlmine opened it."""
        was_closed, self._is_closed = self._is_closed, True
        if self._published.is_temporary and not was_closed:
            with self.engine.session():
                for table in self._published.tables.values():
                    self.engine.drop(table)
        if self._owns_engine:
            self.engine.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _unreadable(self) -> str:
        return f"<{'closed' if self._is_closed else 'replaced'} {type(self).__name__}>"
