"""DuckDB, the embedded default. The SQL files are written in its dialect."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import duckdb

from sqlmine.engines.base import Engine, Entry, Namespace, Row
from sqlmine.engines.queries import Query, Table, cast, column, identifier, inline, named, query, sql
from sqlmine.engines.types import Column, Kind
from sqlmine.errors import QueryError, SqlmineError

if TYPE_CHECKING:
    import pandas as pd

Outcome = TypeVar("Outcome")

_BATCH_ROWS = 50_000
# What one slot of a perfect hash table costs on each thread, with room to spare.
_SLOT_BYTES = 64


class DuckDB(Engine):
    name = "DuckDB"
    dialect = "duckdb"
    failure = (duckdb.Error,)
    temporary = ("temp", "main")
    has_dense_grouping = True

    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self.connection = connection
        self._owned, self._worker = False, ThreadPoolExecutor(1, "sqlmine")
        self._new_file: Path | None = None
        self._views: set[Table] = set()

    @classmethod
    def open(cls, path: Path | None = None, *, write: bool = True) -> DuckDB:
        """A connection of our own, to a file or else to a private database in memory."""
        is_new = path is not None and not path.exists()
        if is_new and not write:
            raise SqlmineError(f"There is no DuckDB file {str(path)!r}.")
        engine = cls(_connect(path, write=write))
        engine._owned, engine._new_file = True, path if is_new else None
        # Its bar would go to standard output. In a notebook without ipywidgets it is off, and cannot be set.
        if engine.run("settings", "SELECT CURRENT_SETTING('enable_progress_bar')")[0][0]:
            engine.run("settings", "SET enable_progress_bar = false")
        stored_at = "SELECT path FROM duckdb_databases() WHERE database_name = CURRENT_DATABASE()"
        if path and not is_new and not engine.run("databases", stored_at)[0][0]:
            engine.close()  # DuckDB shows a CSV or Parquet file as a database in memory, where results would vanish
            raise SqlmineError(f"{str(path)!r} is a data file, not a DuckDB database. Pass it as the source.")
        return engine

    def execute(self, text: str) -> list[Row]:
        return self._interruptibly(lambda: self.connection.execute(text).fetchall())

    def _interruptibly(self, work: Callable[[], Outcome]) -> Outcome:
        """DuckDB may not notice Ctrl-C until its query ends, so this thread only waits, and stops it."""
        future = self._worker.submit(work)
        try:
            return future.result()
        finally:
            while not future.done():
                self.connection.interrupt()
                wait([future], timeout=0.01)

    def describe(self, query: Query) -> list[Column]:
        rows = self.run(query.step, f"DESCRIBE {self.render(query)}")
        return [Column.parse(name, type_name) for name, type_name, *_ in rows]

    def frame(self, query: Query) -> pd.DataFrame:
        lists = [found.name for found in self.describe(query) if found.kind is Kind.LIST]
        text = self.render(query)
        with self.running(query.step, text):
            frame: pd.DataFrame = self._interruptibly(lambda: self.connection.sql(text).df())
        for name in lists:  # they arrive as NumPy arrays, which compare element by element
            frame[name] = frame[name].map(lambda array: array.tolist(), na_action="ignore")
        return frame

    def batches(self, query: Query) -> Iterator[list[Row]]:
        """Stream a query's rows, for loading into another engine."""
        text = self.render(query)
        with self.running(query.step, text):
            rows = self.connection.execute(text)
            yield from iter(lambda: rows.fetchmany(_BATCH_ROWS), [])

    def find(self, parts: Sequence[str]) -> Table | None:
        *qualifiers, name = parts
        return next(
            (
                entry.table
                for namespace in self._namespaces(qualifiers)
                for entry in self.entries(namespace, name)
                if entry.table.name.lower() == name.lower()
            ),
            None,
        )

    def namespace(self, parts: Sequence[str]) -> Namespace:
        for found in self._namespaces(parts):
            if found != self.temporary:
                return found
        raise SqlmineError(f"There is no schema {'.'.join(parts)!r}.")

    def _namespaces(self, parts: Sequence[str]) -> list[Namespace]:
        return self.run("schemas", query("engines/duckdb/schemas", name=".".join(parts)))

    def entries(self, namespace: Namespace, prefix: str = "") -> list[Entry]:
        database, schema = namespace
        listed = query("engines/duckdb/tables", database=database, schema=schema, prefix=prefix)
        return [Entry(Table(namespace, name), comment) for name, comment in self.run("tables", listed)]

    def check_writable(self, namespace: Namespace) -> None:
        asked = sql("SELECT readonly FROM duckdb_databases() WHERE database_name = $name", name=namespace[0])
        if self.run("databases", asked)[0][0]:
            raise SqlmineError("The database is read-only: leave out `into` to get temporary results.")

    def scratch_namespace(self, results: Namespace) -> Namespace:
        return self.temporary

    def create(self, table: Table, query: Query, comment: str, dense_keys: int = 0) -> int:
        is_temporary = table.namespace == self.temporary
        head = f"CREATE {'TEMPORARY ' if is_temporary else ''}TABLE {self.render(table)}"
        with self._perfect_hashing(dense_keys), nullcontext() if is_temporary else self.snapshot():
            ((count,),) = self.run(query.step, f"{head} AS {self.render(query)}")
            if not is_temporary:
                self.run("mark", self.comment_statement(table, comment))
        return int(count)

    @contextmanager
    def _perfect_hashing(self, keys: int) -> Iterator[None]:
        """Let GROUP BY index an array by its key. The setting slows other queries, so it is put back."""
        if not keys:
            yield
            return
        ((before, threads, memory),) = self.run("settings", query("engines/duckdb/resources"))
        # DuckDB allows for a remainder being negative, so it needs twice the slots.
        bits = min(2 * keys + 2, int(memory) // (int(threads) * _SLOT_BYTES)).bit_length()
        try:
            self.run("settings", f"SET perfect_ht_threshold = {max(bits, int(before))}")
            yield
        finally:
            self.run("settings", f"SET perfect_ht_threshold = {int(before)}")

    def load(self, table: Table, columns: Sequence[Column], rows: Iterator[list[Row]], comment: str) -> None:
        import pandas as pd

        view = Table(self.temporary, f"{table.name}_rows")
        everything = [row for batch in rows for row in batch]
        # As objects, so that pandas turns no integer into a float beside a missing value.
        self.adopt(view, pd.DataFrame(everything, columns=[each.name for each in columns], dtype=object))
        try:
            typed = [named(cast(column(each.name), each.type), each.name) for each in columns]
            self.create(table, inline("load", "SELECT $typed FROM $view", typed=typed, view=view), comment)
        finally:
            self.drop(view)

    def adopt(self, table: Table, source: object) -> bool:
        if type(source).__module__.partition(".")[0].lstrip("_") not in {
            "duckdb",
            "pandas",
            "polars",
            "pyarrow",
        }:
            return False
        self.run("adopt", "SELECT 1")  # ends an undrained result, beside which nothing can be registered
        with self.running("adopt", f"-- register a {type(source).__name__} as {table.name}"):
            self._views.add(table)
            self.connection.register(table.name, self._readable(source))
        return True

    def _readable(self, source: Any) -> object:
        if type(source).__module__.startswith("pandas") and source.ndim == 2 and _runs_backwards(source):
            return source.copy()
        # A relation runs only on its own connection, which ours cannot be.
        return source.df() if self._owned and isinstance(source, duckdb.DuckDBPyRelation) else source

    def drop(self, table: Table) -> None:
        if table in self._views:
            with self.running("drop", f"-- unregister {table.name}"):
                self.connection.unregister(table.name)
        else:
            self.run("drop", f"DROP TABLE IF EXISTS {self.render(table)}")

    def swap(self, staged: Table, target: Table, comment: str) -> None:
        self.drop(target)
        self.run(
            "publish", f"ALTER TABLE {self.render(staged)} RENAME TO {self.render(identifier(target.name))}"
        )
        self.run("mark", self.comment_statement(target, comment))

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        if self._in_transaction():
            yield
            return
        try:
            self.run("begin", "BEGIN")
            yield
            self.run("commit", "COMMIT")
        except BaseException:
            with suppress(QueryError):  # a failed COMMIT has rolled back already
                self.run("rollback", "ROLLBACK")
            raise

    def _in_transaction(self) -> bool:
        # A failed BEGIN would abort the caller's transaction, so ask whether two statements share one.
        first, second = (self.run("transaction", "SELECT txid_current()") for _ in range(2))
        return first == second

    def publishing(self, name: str) -> AbstractContextManager[None]:
        return self.snapshot()

    def session(self) -> AbstractContextManager[None]:
        return nullcontext()

    def close(self, *, failed: bool = False) -> None:
        if self._owned:
            self.connection.close()
        if failed and self._new_file:
            self._new_file.unlink(missing_ok=True)


def _connect(path: Path | None, *, write: bool, read_only: bool = False) -> duckdb.DuckDBPyConnection:
    """A run that publishes nothing can share the file with other readers."""
    try:
        return duckdb.connect(path or ":memory:", read_only=read_only)
    except duckdb.Error as error:
        if not (write or read_only):
            return _connect(path, write=False, read_only=True)
        reason = str(error).partition("\n")[0]
        raise SqlmineError(f"Cannot open the DuckDB file {str(path)!r}: {reason}") from None


def _runs_backwards(frame: pd.DataFrame) -> bool:
    """As `frame[::-1]` does in memory, which DuckDB 1.5 cannot read."""
    return any(getattr(each.values, "strides", (0,))[0] < 0 for _, each in frame.items())
