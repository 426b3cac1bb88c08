"""What sqlmine asks of a database, and the one function that runs every statement."""

import logging
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Generator, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

lazy import numpy as np
lazy import pandas as pd
lazy from numpy.typing import NDArray

from sqlmine.engines import interrupts
from sqlmine.engines.dialects import DIALECTS
from sqlmine.engines.expressions import named
from sqlmine.engines.queries import Query, Table, inline, select
from sqlmine.engines.travel import holds_moments, packed, unpacked
from sqlmine.engines.turns import turn
from sqlmine.engines.types import Column, Kind
from sqlmine.errors import QueryError, redact

type Row = tuple[Any, ...]
type Namespace = tuple[str, ...]

statement_log = logging.getLogger("sqlmine.sql")
BATCH_ROWS = 50_000


@dataclass(frozen=True)
class Entry:
    """A table or view as the catalog lists it."""

    table: Table
    comment: str | None


class Swap(NamedTuple):
    """A finished table, and the name and comment that it is to be published with."""

    staged: Table
    target: Table
    comment: str


class Engine(ABC):
    """One connection to one database. A new engine sets the first four names, and writes the abstract methods."""

    name: ClassVar[str]
    dialect: ClassVar[str]
    #: What the driver raises when a statement fails.
    failure: ClassVar[tuple[type[Exception], ...]]
    #: Where tables live that end with the connection.
    temporary: ClassVar[Namespace]
    #: Whether GROUP BY is much faster on a small range of integers; see `create`.
    has_dense_grouping: ClassVar[bool] = False
    #: What its dates and times can hold.
    has_infinities: ClassVar[bool] = True
    has_nanoseconds: ClassVar[bool] = False

    def __init__(self, connection: Any, *, owned: bool = False) -> None:
        self.connection, self._owned, self._is_in_session = connection, owned, False

    @contextmanager
    def session(self) -> Iterator[None]:
        """Every use of the connection is within one. Threads take turns, and Ctrl-C waits for a safe moment."""
        with interrupts.deferred(), turn(self.connection):
            was_in_session, self._is_in_session = self._is_in_session, True
            try:
                with nullcontext() if was_in_session else self.borrowed():
                    yield
            finally:
                self._is_in_session = was_in_session

    @abstractmethod
    def borrowed(self) -> AbstractContextManager[None]:
        """Make the connection ready for our statements, and afterwards leave it as it was found."""

    def run(self, step: str, statement: Query | str) -> list[Row]:
        """Run one statement, log its step, text and time, and return its rows."""
        text = statement if isinstance(statement, str) else self.render(statement)
        with self.running(step, text):
            return self.execute(text)

    def lookup(self, query: Query) -> dict[Any, Any]:
        """The rows of a query with two columns, as a dictionary."""
        return {key: value for key, value in self.run(query.step, query)}  # noqa: C416

    def integers(self, query: Query, columns: int) -> NDArray[np.int64]:
        """Each column of a query that gives only BIGINTs, and no NULL."""
        return np.array(self.run(query.step, query), np.int64).reshape(-1, columns).T

    @contextmanager
    def running(self, step: str, text: str) -> Iterator[None]:
        interrupts.deliver()
        started = time.perf_counter()
        with self.explaining(step, text):
            yield
        if statement_log.isEnabledFor(logging.DEBUG):
            facts = {"step": step, "sql": redact(text), "seconds": time.perf_counter() - started}
            statement_log.debug("-- %(step)s: %(seconds).3f s\n%(sql)s;", facts, extra=facts)
        interrupts.deliver()

    @contextmanager
    def explaining(self, step: str, text: str) -> Iterator[None]:
        try:
            yield
        except self.failure as error:
            interrupts.deliver()  # the statement failed because it was cancelled
            raise QueryError(self.name, step, text, str(error)) from None

    def render(self, statement: object) -> str:
        return DIALECTS[self.dialect].render(statement)

    @abstractmethod
    def execute(self, text: str) -> list[Row]:
        """Hand one statement to the driver. Only `run` calls this."""

    @abstractmethod
    def describe(self, query: Query) -> list[Column]: ...

    def values(self, query: Query) -> tuple[list[str], list[Row]]:
        """The column names and the rows of a query that holds the user's own values."""
        columns = self.describe(query)
        return [each.name for each in columns], self._values(query, columns)

    def _values(self, query: Query, columns: Sequence[Column]) -> list[Row]:
        timed = [each if holds_moments(each) else None for each in columns]
        if not any(timed):
            return self.run(query.step, query)
        cells = [named(packed(each), each.name) for each in columns]
        rows = self.run(query.step, select(query.step, cells, query))
        return [
            tuple(unpacked(cell, of) if of else cell for cell, of in zip(row, timed, strict=True))
            for row in rows
        ]

    def frame(self, query: Query) -> pd.DataFrame:
        columns = self.describe(query)
        rows = self._values(query, columns)
        frame = pd.DataFrame(rows, columns=[each.name for each in columns])
        for position, each in enumerate(columns):
            # Beside a NULL, pandas makes floats of integers, which rounds them.
            if each.kind is Kind.INTEGER and frame[each.name].dtype == float:
                frame[each.name] = pd.array([row[position] for row in rows], dtype="Int64")
        return frame

    @abstractmethod
    def batches(self, query: Query) -> Generator[list[Row]]:
        """Stream a query's rows, for loading into another engine."""

    @abstractmethod
    def find(self, parts: Sequence[str]) -> Table | None:
        """The table or view that this name, qualified or not, would mean in a query."""

    @abstractmethod
    def namespace(self, parts: Sequence[str]) -> Namespace:
        """The full name of a schema; with no parts, of the current one."""

    @abstractmethod
    def entries(self, namespace: Namespace, prefix: str = "") -> list[Entry]:
        """The tables and views of a schema whose names start so, in any letter case."""

    def comment(self, table: Table) -> str | None:
        listed = self.entries(table.namespace, table.name)
        return next((each.comment for each in listed if self.same_name(each.table.name, table.name)), None)

    def remnants(self, namespace: Namespace, prefix: str) -> list[Entry]:
        """Tables that the catalog has forgotten, but whose files still take up their names."""
        return []

    @abstractmethod
    def reads(self, text: str, among: Collection[Table]) -> list[Table]:
        """Those of some tables that a query reads, directly or not."""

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

    def spread(self, table: Table, size: Callable[[], int], fan_out: float) -> Query:
        """A table's rows, each with a `row_id`, for a query that makes about `fan_out` rows of each."""
        return inline("spread", "SELECT t.rowid AS row_id, * FROM $table AS t", table=table)

    def create_result(self, table: Table, query: Query, comment: str) -> int | None:
        """The same for a table that users will join to their own, so its text has no collation of ours."""
        return self.create(table, query, comment)

    @abstractmethod
    def load(self, table: Table, columns: Sequence[Column], rows: Iterator[list[Row]], comment: str) -> None:
        """Make a new table from batches of Python rows, by the engine's bulk route. Dates and times are text."""

    def adopt(self, table: Table, source: object) -> bool:
        """Show one of the engine's own in-memory objects as a temporary view, if `source` is one."""
        return False

    def drop(self, table: Table) -> None:
        """Remove a table or an adopted view, if it is there."""
        self.run("drop", f"DROP TABLE IF EXISTS {self.render(table)}")

    def comment_statement(self, table: Table, comment: str) -> str:
        return f"COMMENT ON TABLE {self.render(table)} IS {self.render(comment)}"

    @abstractmethod
    def replace(self, old: Sequence[Table], new: Sequence[Swap]) -> None:
        """Put the new tables in place of the old ones, all or none. They go and come in the order given."""

    def snapshot(self) -> AbstractContextManager[None]:
        """Within this block every statement sees the same data, where the engine can promise it."""
        return nullcontext()

    def publishing(self, name: str) -> AbstractContextManager[None]:
        """Within this block all changes to the result `name` happen or none, where the engine can."""
        return self.snapshot()

    def close(self, *, failed: bool = False) -> None:
        """Close the connection, if sqlmine opened it."""
        if self._owned:
            self.connection.close()
