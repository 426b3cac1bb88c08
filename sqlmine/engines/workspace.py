"""One run's use of a database: its scratch tables, and the tables it will publish."""

import os
import re
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from datetime import date
from decimal import Decimal
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

lazy import numpy as np
lazy import pyarrow as pa
lazy from numpy.typing import NDArray

from sqlmine.engines import interrupts
from sqlmine.engines.base import Engine, Namespace, Row
from sqlmine.engines.connect import Connection, connect
from sqlmine.engines.duckdb import DuckDB
from sqlmine.engines.expressions import array, cast, column, named
from sqlmine.engines.moments import Moment
from sqlmine.engines.names import SCRATCH_PREFIX, split_name
from sqlmine.engines.publishing import MARK, Destination, Published
from sqlmine.engines.queries import Query, Relation, Table, inline, select_all
from sqlmine.engines.transfer import transfer
from sqlmine.engines.types import Column
from sqlmine.errors import SqlmineError
from sqlmine.progress import in_any_notebook

# Up to this many values, rows are written into the SQL rather than sent by the bulk route.
_INLINE_VALUES = 600


class Workspace:
    """Makes the tables of one run, and drops those that it has not published. See `open_workspace`."""

    def __init__(
        self, engine: Engine, destination: Destination | None, keys: Collection[str], owns_engine: bool
    ) -> None:
        #: For sqlmine.engines and sqlmine.results. A miner asks the workspace.
        self.engine = engine
        self.dialect, self.has_dense_grouping = engine.dialect, engine.has_dense_grouping
        #: False when the engine is borrowed from an earlier result, which will close it.
        self.owns_engine = owns_engine
        self.started = time.perf_counter()
        self._destination = destination
        self._results = destination.namespace if destination else engine.temporary
        self._scratch = engine.scratch_namespace(self._results)
        self._id = os.urandom(6).hex()
        self._names = (f"{SCRATCH_PREFIX}{self._id}_{n}" for n in count())
        self._mark = scratch_mark(engine.session_id())
        self._sizes: dict[Table, int | None] = {}
        self._staged: dict[str, Table] = {}
        self._replaced = destination.check(keys) if destination else {}
        self._read_tables: list[Table] = []
        self._read_queries: list[str] = []
        self._checks: list[Callable[[], None]] = []
        self._handed_over: Collection[Table] = ()
        self._spill: Path | None = None

    def fetch(self, query: Query) -> list[Row]:
        return self.engine.run(query.step, query)

    def fetch_values(self, query: Query) -> list[Row]:
        """For rows that hold the user's own values, which may be of any type."""
        return self.engine.values(query)[1]

    def fetch_integers(self, query: Query, columns: int) -> NDArray[np.int64]:
        """Each column of a query that gives only BIGINTs, and no NULL."""
        return self.engine.integers(query, columns)

    def fetch_row(self, query: Query) -> Row:
        (row,) = self.fetch(query)
        return row

    def lookup(self, query: Query) -> dict[Any, Any]:
        """The rows of a query with two columns, as a dictionary."""
        return self.engine.lookup(query)

    def snapshot(self) -> AbstractContextManager[None]:
        """Within this block every statement sees the same data, where the engine can promise it."""
        return self.engine.snapshot()

    def find(self, name: str) -> Table | None:
        return self.engine.find(split_name(name))

    def table_names(self) -> list[str]:
        """In the current schema."""
        return [entry.table.name for entry in self.engine.entries(self.engine.namespace([]))]

    def describe(self, relation: Relation) -> list[Column]:
        return self.engine.describe(select_all(relation, "describe"))

    def store(self, query: Query, *, dense_keys: int = 0) -> Table:
        """Compute a query into a scratch table, now."""
        table = self._claim(self._scratch, query.step)
        self._sizes[table] = self.engine.create(table, query, self._mark, dense_keys)
        return table

    def stored(self, rows: Relation) -> Table:
        return rows if isinstance(rows, Table) else self.store(rows)

    def size(self, table: Table) -> int:
        size = self._sizes.get(table)
        if size is None:
            (size,) = self.fetch_row(inline("size", "SELECT COUNT(*) FROM $table", table=table))
        return size

    def spread(self, table: Table, fan_out: float = 20) -> Query:
        """A scratch table's rows, each with a `row_id`, for a query that makes about `fan_out` rows of each.

        They are streamed through its joins, by every core.
        """
        return self.engine.spread(table, lambda: self.size(table), fan_out)

    def scratch(self) -> set[Table]:
        return set(self._sizes)

    def drop(self, *tables: Relation | None) -> None:
        """Drop those of `tables` that are this run's scratch."""
        for table in tables:
            if isinstance(table, Table) and table in self._sizes:
                self.engine.drop(table)
                del self._sizes[table]

    def values(self, step: str, columns: Sequence[Column], rows: Sequence[Row]) -> Query:
        """Rows that Python holds, as something to select from."""
        if len(rows) * len(columns) > _INLINE_VALUES:
            table = self._claim(self._scratch, step)
            self.engine.load(table, columns, iter([[tuple(map(_loadable, row)) for row in rows]]), self._mark)
            return select_all(table, step)
        names = [column(f"c{position}") for position in range(len(columns))]
        return inline(
            step,
            "SELECT $typed FROM (VALUES ($rows)) AS v($names) WHERE $any_rows",
            typed=[
                named(cast(name, each.type), each.name) for name, each in zip(names, columns, strict=True)
            ],
            rows=[tuple(map(_cell, row, columns, strict=True)) for row in rows or [(None,) * len(columns)]],
            names=names,
            any_rows=bool(rows),
        )

    def adopt(self, source: object) -> Table | None:
        """A temporary view of an in-memory object, if the engine can read it where it is."""
        table = self._claim(self.engine.temporary, "source")
        if self.engine.adopt(table, source):
            return table
        del self._sizes[table]
        return None

    @contextmanager
    def reader(self) -> Iterator[Workspace]:
        """A workspace in DuckDB, which reads files and objects for every engine. `bring` takes its rows."""
        if isinstance(self.engine, DuckDB):
            yield self
            return
        with (
            TemporaryDirectory(prefix=SCRATCH_PREFIX) as folder,
            open_workspace(None, keep_open=False) as local,
        ):
            local._spill = Path(folder)
            yield local

    def receive(self, parts: Iterable[pa.Table]) -> Table:
        """A scratch table of a `reader`, from one or more parts."""
        assert isinstance(self.engine, DuckDB)
        self.engine.receive(table := self._claim(self._scratch, "source"), parts, self._spill)
        return table

    def bring(self, reader: Workspace, relation: Relation) -> Relation:
        return relation if reader is self else self.copy_from(reader.engine, relation)

    def copy_from(self, other: Engine, relation: Relation) -> Table:
        table = self._claim(self._scratch, "source")
        with other.session():
            transfer(other, relation, self.engine, table, self._mark)
        return table

    def protect(self, tables: Iterable[Table] = (), query: Query | str | None = None) -> None:
        """Promise not to replace these tables, or any that this query reads."""
        self._read_tables += tables
        texts = [query if isinstance(query, str) else self.engine.render(query)] if query else []
        self._read_queries += texts
        self._refuse_to_replace(self._replaced.values(), texts)

    def _refuse_to_replace(self, replaced: Collection[Table], queries: Iterable[str]) -> None:
        read = [
            table
            for table in replaced
            for other in self._read_tables
            if table.namespace == other.namespace and self.engine.same_name(table.name, other.name)
        ]
        read += [table for text in queries if replaced for table in self.engine.reads(text, replaced)]
        if read:
            name = min(table.name for table in read)
            raise SqlmineError(f"This run reads {name!r} and would replace it. Choose another `into`.")

    def before_publishing(self, check: Callable[[], None]) -> None:
        self._checks.append(check)

    def stage(self, key: str, query: Query) -> Table:
        """Compute the table that will be published as `<into>_<key>`."""
        table = self._staged[key] = self._claim(self._results, key)
        self._sizes[table] = self.engine.create_result(table, query, self._mark)
        return table

    def stage_rows(self, key: str, columns: Sequence[Column], rows: Sequence[Row]) -> Table:
        return self.stage(key, self.values(key, columns, rows))

    @property
    def staged(self) -> list[str]:
        return list(self._staged)

    def publish(self) -> Published:
        """Swap the staged tables in; with no destination, hand them over as they are."""
        for check in self._checks:
            check()
        if not self._destination:
            self._handed_over = set(self._staged.values())
            return Published(self._staged)
        with self.engine.publishing(self._destination.prefix):
            replaced = self._destination.check(self._staged)  # again: time has passed
            self._refuse_to_replace(set(replaced.values()) - set(self._replaced.values()), self._read_queries)
            return self._destination.publish(self._staged, replaced, self._id)

    def clean(self, *, failed: bool) -> None:
        self.drop(*(table for table in reversed(self._sizes) if failed or table not in self._handed_over))

    def _claim(self, namespace: tuple[str, ...], step: str) -> Table:
        # Noted before it is made, so that an interrupt at any moment leaves nothing unknown.
        table = Table(namespace, f"{next(self._names)}_{step}"[:63])
        self._sizes[table] = None
        return table


@contextmanager
def open_workspace(
    con: Connection | Engine | Workspace,
    into: str | None = None,
    keys: Collection[str] = (),
    *,
    keep_open: bool = True,
) -> Iterator[Workspace]:
    """Connect, check the tables `<into>_<key>` that the run may publish, and tidy up after it.

    A connection that we open stays open for the result, unless the run fails or `keep_open` is false.
    """
    if into is not None and con is None:
        raise SqlmineError("`into` needs `con`: without a database, the results would vanish.")
    con = con.engine if isinstance(con, Workspace) else con
    engine = con if isinstance(con, Engine) else connect(con, write=into is not None)
    try:
        with in_any_notebook(), engine.session():
            destination = None if into is None else _checked(engine, into, keys)
            workspace = Workspace(engine, destination, keys, owns_engine=engine is not con)
            with interrupts.undone_on_failure(lambda: workspace.clean(failed=True)):
                yield workspace
                workspace.clean(failed=False)
    except BaseException:
        if engine is not con:
            engine.close(failed=True)
        raise
    if not keep_open and engine is not con:
        engine.close()


def _checked(engine: Engine, into: str, keys: Collection[str]) -> Destination:
    destination = Destination.parse(engine, into)
    engine.check_writable(destination.namespace)
    for key in keys:
        engine.check_name(destination.table(key).name)
    return destination


def _cell(value: object, of: Column) -> object:
    # An empty list has no type of its own, and a Moment's may be wider than its neighbours'.
    if isinstance(value, list):
        return cast(array(value), of.type)
    return cast(value, of.type) if isinstance(value, Moment) else value


def _loadable(value: object) -> object:
    if isinstance(value, Decimal):
        return format(value, "f")
    return str(value) if isinstance(value, date | Moment) else value


def scratch_mark(session_id: str) -> str:
    return f"{MARK}scratch {session_id}".strip()


def leftovers(engine: Engine, namespace: Namespace) -> list[Table]:
    """The scratch tables of runs that were killed, as far as the engine can tell them from runs in progress."""
    entries = engine.entries(namespace, SCRATCH_PREFIX)
    in_progress = set(map(scratch_mark, engine.live_sessions()))
    return [
        entry.table
        for entry in entries
        if re.match(rf"{SCRATCH_PREFIX}[0-9a-f]{{12}}_\d+_", entry.table.name)
        and (entry.comment or "").startswith(MARK)
        and not (entry.comment or "").startswith(f"{MARK}{entry.table.name}")
        and entry.comment not in in_progress
    ]
