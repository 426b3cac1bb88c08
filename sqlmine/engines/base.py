"""What sqlmine asks of a database, and the one function that runs every statement."""

from __future__ import annotations

import logging
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, TypeAlias

from sqlmine.engines.dialects import DIALECTS
from sqlmine.engines.queries import Node, Query, Table, node
from sqlmine.engines.types import Column
from sqlmine.errors import QueryError, redact

if TYPE_CHECKING:
    import pandas as pd

Row: TypeAlias = tuple[Any, ...]
Namespace: TypeAlias = tuple[str, ...]

statement_log = logging.getLogger("sqlmine.sql")


@dataclass(frozen=True)
class Entry:
    """A table or view as the catalog lists it."""

    table: Table
    comment: str | None


class Engine(ABC):
    """One connection to one database. docs/architecture.md says what a new engine supplies."""

    name: ClassVar[str]
    dialect: ClassVar[str]
    #: What the driver raises when a statement fails.
    failure: ClassVar[tuple[type[Exception], ...]]
    #: Where tables live that end with the connection.
    temporary: ClassVar[Namespace]
    #: Whether GROUP BY is much faster on a small range of integers; see `create`.
    has_dense_grouping: ClassVar[bool] = False

    def run(self, step: str, statement: Query | Node | str) -> list[Row]:
        """Run one statement, log its step, text and time, and return its rows."""
        text = statement if isinstance(statement, str) else self.render(statement)
        with self.running(step, text):
            return self.execute(text)

    def lookup(self, query: Query) -> dict[Any, Any]:
        """The rows of a query with two columns, as a dictionary."""
        return {key: value for key, value in self.run(query.step, query)}  # noqa: C416

    @contextmanager
    def running(self, step: str, text: str) -> Iterator[None]:
        started = time.perf_counter()
        try:
            yield
        except self.failure as error:
            raise QueryError(self.name, step, text, str(error)) from None
        if statement_log.isEnabledFor(logging.DEBUG):
            facts = {"step": step, "sql": redact(text), "seconds": time.perf_counter() - started}
            statement_log.debug("-- %(step)s: %(seconds).3f s\n%(sql)s;", facts, extra=facts)

    def render(self, statement: Query | Node | Table) -> str:
        return DIALECTS[self.dialect].render(statement)

    @abstractmethod
    def execute(self, text: str) -> list[Row]:
        """Hand one statement to the driver. Only `run` calls this."""

    @abstractmethod
    def describe(self, query: Query) -> list[Column]: ...

    def frame(self, query: Query) -> pd.DataFrame:
        import pandas as pd

        names = [found.name for found in self.describe(query)]
        return pd.DataFrame(self.run(query.step, query), columns=names)

    @abstractmethod
    def find(self, parts: Sequence[str]) -> Table | None:
        """The table or view that this name, qualified or not, would mean in a query."""

    @abstractmethod
    def namespace(self, parts: Sequence[str]) -> Namespace:
        """The full name of a schema; with no parts, of the current one."""

    @abstractmethod
    def entries(self, namespace: Namespace, prefix: str = "") -> list[Entry]:
        """The tables and views of a schema whose names start so, in any letter case."""

    @property
    def session_id(self) -> str:
        """How `live_sessions` would list this connection."""
        return ""

    def live_sessions(self) -> list[str]:
        return []

    def same_name(self, first: str, second: str) -> bool:
        return first.lower() == second.lower()

    def check_name(self, name: str) -> None:  # noqa: B027
        """Refuse a table name that this engine would change or cannot store."""

    def check_writable(self, namespace: Namespace) -> None:  # noqa: B027
        """Refuse a schema that cannot take results, if the first scratch table would not reveal it."""

    def scratch_namespace(self, results: Namespace) -> Namespace:
        """Where the working tables go, for a run that publishes in `results`."""
        return results

    @abstractmethod
    def create(self, table: Table, query: Query, comment: str, dense_keys: int = 0) -> int | None:
        """Compute a query into a new table now; return its row count if that comes free.

        `dense_keys` hints that the query groups by one integer below that bound.
        """

    @abstractmethod
    def load(self, table: Table, columns: Sequence[Column], rows: Iterator[list[Row]], comment: str) -> None:
        """Make a new table from batches of Python rows, by the engine's bulk route."""

    def adopt(self, table: Table, source: object) -> bool:
        """Show one of the engine's own in-memory objects as a temporary view, if `source` is one."""
        return False

    @abstractmethod
    def drop(self, table: Table) -> None:
        """Remove a table or an adopted view, if it is there."""

    def comment_statement(self, table: Table, comment: str) -> str:
        return f"COMMENT ON TABLE {self.render(table)} IS {self.render(node(comment))}"

    def retract(self, table: Table) -> None:
        """Take a result's `_run` out of sight until it is swapped, in case publishing stops halfway."""
        self.drop(table)

    @abstractmethod
    def swap(self, staged: Table, target: Table, comment: str) -> None:
        """Make `target` hold the rows of `staged`, replacing what it held."""

    @abstractmethod
    def snapshot(self) -> AbstractContextManager[None]:
        """Within this block every statement sees the same data, where the engine can promise it."""

    @abstractmethod
    def publishing(self, name: str) -> AbstractContextManager[None]:
        """Within this block all changes to the result `name` happen or none, where the engine can."""

    @abstractmethod
    def session(self) -> AbstractContextManager[None]:
        """Within this block the connection has the settings that our statements need."""

    @abstractmethod
    def close(self, *, failed: bool = False) -> None:
        """Close the connection, if sqlmine opened it."""
