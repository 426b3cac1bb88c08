"""DuckDB, the embedded default. The SQL files are written in its dialect."""

import json
import re
from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, nullcontext, suppress
from functools import cached_property
from pathlib import Path

import duckdb
lazy import numpy as np
lazy import pandas as pd
lazy import pyarrow as pa
lazy from numpy.typing import NDArray

from sqlmine.engines import interrupts
from sqlmine.engines.base import BATCH_ROWS, Engine, Entry, Namespace, Row, Swap
from sqlmine.engines.duckdb_frames import exact_frame
from sqlmine.engines.expressions import cast, column, named
from sqlmine.engines.lineage import tables_behind
from sqlmine.engines.queries import Query, Table, query, select, select_all, sql, union_all, where
from sqlmine.engines.types import Column
from sqlmine.errors import QueryError, SqlmineError

# What one slot of a perfect hash table costs on each thread, with room to spare.
_SLOT_BYTES = 64
_ROW_GROUP = 122_880
# Each scan takes time to plan, which lighter work does not repay.
_HEAVY_ROWS, _MOST_SCANS = 200_000, 8
# The memory of a database that only passes a stream on, with one more for each column.
_RELAY_MEGABYTES = 128


class DuckDB(Engine):
    name = "DuckDB"
    dialect = "duckdb"
    failure = (duckdb.Error,)
    temporary = ("temp", "main")
    has_dense_grouping = True
    has_nanoseconds = True
    connection: duckdb.DuckDBPyConnection

    def __init__(self, connection: duckdb.DuckDBPyConnection, *, owned: bool = False) -> None:
        super().__init__(connection, owned=owned)
        self._worker = ThreadPoolExecutor(1, "sqlmine")
        self._in_callers_transaction = self._in_our_transaction = False
        self._new_file: Path | None = None
        self._views: set[Table] = set()
        #: The databases that take our results and are not DuckDB's own, such as a DuckLake.
        self._foreign: set[str] = set()

    @classmethod
    def open(cls, path: Path | None = None, *, write: bool = True) -> DuckDB:
        """A connection of our own, to a file or else to a private database in memory."""
        is_new = path is not None and not path.exists()
        if is_new and not write:
            raise SqlmineError(f"There is no DuckDB file {str(path)!r}.")
        engine = cls(_connect(path, write=write), owned=True)
        engine._new_file = path if is_new else None
        # Its bar would go to standard output. In a notebook without ipywidgets it is off, and cannot be set.
        has_bar = (
            "SELECT CURRENT_SETTING('enable_progress_bar') AND NOT CURRENT_SETTING('lock_configuration')"
        )
        if engine.run("settings", has_bar)[0][0]:
            engine.run("settings", "SET enable_progress_bar = false")
        stored_at = "SELECT path FROM duckdb_databases() WHERE database_name = CURRENT_DATABASE()"
        if path and not is_new and not engine.run("databases", stored_at)[0][0]:
            engine.close()  # DuckDB shows a CSV or Parquet file as a database in memory, where results would vanish
            raise SqlmineError(f"{str(path)!r} is a data file, not a DuckDB database. Pass it as the source.")
        return engine

    def execute(self, text: str) -> list[Row]:
        return self._interruptibly(lambda: self.connection.execute(text).fetchall())

    def integers(self, query: Query, columns: int) -> NDArray[np.int64]:
        with self.running(query.step, text := self.render(query)):
            found = self._interruptibly(lambda: self.connection.execute(text).fetchnumpy())
        return np.array([*found.values()], np.int64)

    def _interruptibly[Outcome](self, work: Callable[[], Outcome]) -> Outcome:
        """Python cannot notice Ctrl-C until DuckDB returns, so this thread only waits."""
        # A cancelled statement takes the caller's transaction with it, so that needs a second Ctrl-C.
        with interrupts.cancellable(self.connection.interrupt, patience=1 + self._in_callers_transaction):
            future = self._worker.submit(work)
            try:
                return future.result()
            finally:
                while not future.done():
                    self.connection.interrupt()
                    wait([future], timeout=0.01)

    @contextmanager
    def borrowed(self) -> Iterator[None]:
        # A failed BEGIN would abort the caller's transaction, so ask whether two statements share one.
        self._in_callers_transaction = not self._owned
        if not self._owned:
            first, second = (self.run("transaction", "SELECT CURRENT_TRANSACTION_ID()") for _ in range(2))
            self._in_callers_transaction = first == second
        yield

    def describe(self, query: Query) -> list[Column]:
        rows = self.run(query.step, f"DESCRIBE {self.render(query)}")
        return [Column.parse(name, type_name) for name, type_name, *_ in rows]

    def frame(self, query: Query) -> pd.DataFrame:
        def fetch(rows: Query) -> pd.DataFrame:
            with self.running(rows.step, text := self.render(rows)):
                frame: pd.DataFrame = self._interruptibly(lambda: self.connection.sql(text).df())
            return frame

        return exact_frame(self, query, fetch)

    def batches(self, query: Query) -> Generator[list[Row]]:
        text = self.render(query)
        with self.running(query.step, text):
            rows = self._interruptibly(lambda: self.connection.execute(text))
            while batch := self._interruptibly(lambda: rows.fetchmany(BATCH_ROWS)):
                yield batch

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

    def reads(self, text: str, among: Collection[Table]) -> list[Table]:
        """From the plan before it is optimised. Some scans cannot be written out, and then the names must tell."""
        ((plan,),) = self.run(
            "lineage", sql("SELECT JSON_SERIALIZE_PLAN($text, optimize := FALSE)", text=text)
        )
        outcome = json.loads(plan)
        found = set(_scanned(outcome))
        if outcome["error"] or any(table.namespace[0] in self._foreign for table in among):
            found.update(tables_behind(self, text, self._definitions))
        return [table for table in among if table in found]

    def _definitions(
        self, tables: Collection[Table], functions: Collection[str]
    ) -> list[tuple[str, Namespace]]:
        names = [".".join((*table.namespace, table.name)) for table in tables]
        asked = [query("engines/duckdb/views", names=names)] if names else []
        asked += [query("engines/duckdb/macros", names=list(functions))] if functions else []
        return [
            (text, (database, schema))
            for each in asked
            for text, database, schema in self.run(each.step, each)
        ]

    def check_writable(self, namespace: Namespace) -> None:
        template = "SELECT readonly, type FROM duckdb_databases() WHERE database_name = $name"
        ((is_read_only, kind),) = self.run("databases", sql(template, name=namespace[0]))
        if is_read_only:
            raise SqlmineError("The database is read-only: leave out `into` to get temporary results.")
        if kind != "duckdb":
            self._foreign.add(namespace[0])
        if kind == "sqlite":
            raise SqlmineError(
                f"{namespace[0]!r} is a SQLite database, which has neither lists nor comments. "
                "Name another database in `into`, or leave it out to get temporary results."
            )

    def scratch_namespace(self, results: Namespace) -> Namespace:
        return self.temporary

    def create(self, table: Table, query: Query, comment: str, dense_keys: int = 0) -> int:
        with self._perfect_hashing(dense_keys):
            ((count,),) = self.run(query.step, f"{self._creating(table)} AS {self.render(query)}")
        return int(count)

    def spread(self, table: Table, size: Callable[[], int], fan_out: float) -> Query:
        """DuckDB gives a thread a whole row group at a time, so a small table is scanned once for each thread."""
        rows = super().spread(table, size, fan_out)
        if size() * fan_out < _HEAVY_ROWS:
            return rows
        if size() < 2 * self._threads * _ROW_GROUP:
            tests = [sql("row_id % $scans = $n", scans=self._threads, n=n) for n in range(self._threads)]
            rows = union_all([where("spread", rows, test) for test in tests])
        return query("engines/duckdb/spread", rows=rows)

    @cached_property
    def _threads(self) -> int:
        return min(int(self.run("settings", "SELECT CURRENT_SETTING('threads')")[0][0]), _MOST_SCANS)

    def create_result(self, table: Table, query: Query, comment: str) -> int:
        # CREATE TABLE AS would copy the collations, which DESCRIBE leaves out.
        described = self.run("describe", f"DESCRIBE {self.render(select_all(query))}")
        columns = [
            f"{self.render(column(name))} {self._storable(kind, table)}" for name, kind, *_ in described
        ]
        is_temporary = table.namespace == self.temporary
        with nullcontext() if is_temporary else self.snapshot():
            creation = f"{self._creating(table)} ({', '.join(columns)})"
            self.run(
                "create",
                creation if is_temporary else f"{creation}; {self.comment_statement(table, comment)}",
            )
            ((count,),) = self.run(query.step, f"INSERT INTO {self.render(table)} {self.render(query)}")
        return int(count)

    def _storable(self, type_name: str, table: Table) -> str:
        """No table has the type of a bare NULL, and only DuckDB's own have enums."""
        plain = (
            re.sub(r"(?s)^ENUM\(.*\)", "VARCHAR", type_name)
            if table.namespace[0] in self._foreign
            else type_name
        )
        return re.sub(r'^"NULL"', "INTEGER", plain)

    def _creating(self, table: Table) -> str:
        return f"CREATE {'TEMPORARY ' if table.namespace == self.temporary else ''}TABLE {self.render(table)}"

    @contextmanager
    def _perfect_hashing(self, keys: int) -> Iterator[None]:
        """Let GROUP BY index an array by its key. The setting slows other queries, so it is put back.

        In a transaction that has failed it could not be, so the caller's goes without.
        """
        is_wanted = keys and not self._in_callers_transaction
        unlocked = self.run("settings", query("engines/duckdb/resources")) if is_wanted else []
        if not unlocked:
            yield
            return
        ((before, threads, memory),) = unlocked
        # DuckDB allows for a remainder being negative, so it needs twice the slots.
        bits = min(2 * keys + 2, int(memory) // (int(threads) * _SLOT_BYTES)).bit_length()
        with interrupts.followed_by(
            lambda: self.run("settings", f"SET perfect_ht_threshold = {int(before)}")
        ):
            self.run("settings", f"SET perfect_ht_threshold = {max(bits, int(before))}")
            yield

    def load(self, table: Table, columns: Sequence[Column], rows: Iterator[list[Row]], comment: str) -> None:
        everything = [row for batch in rows for row in batch]
        # As objects, so that pandas turns no integer into a float beside a missing value.
        with self._shown(
            table, pd.DataFrame(everything, columns=[each.name for each in columns], dtype=object)
        ) as view:
            typed = [named(cast(column(each.name), each.type), each.name) for each in columns]
            self.create(table, select("load", typed, view), comment)

    def receive(self, table: Table, parts: Iterable[pa.Table], spill: Path | None) -> None:
        """The parts are made in the caller's thread, as their driver may require. Past a few, they go to `spill`."""
        for number, part in enumerate(parts):
            if spill and not number:
                megabytes = _RELAY_MEGABYTES + part.num_columns
                self.run("settings", f"SET temp_directory = {self.render(str(spill))}; SET threads = 1")
                self.run("settings", f"SET memory_limit = '{megabytes}MB'")
            with self._shown(table, part.to_reader(_ROW_GROUP).__arrow_c_stream__()) as view:
                start = f"INSERT INTO {self.render(table)}" if number else f"{self._creating(table)} AS"
                self.run("load", f"{start} {self.render(select_all(view))}")

    @contextmanager
    def _shown(self, table: Table, rows: object) -> Iterator[Table]:
        view = Table(self.temporary, f"{table.name}_rows")
        try:
            self._register(view, rows)
            yield view
        finally:
            self.drop(view)

    def _register(self, view: Table, rows: object) -> None:
        with self.running("adopt", f"-- register a {type(rows).__name__} as {view.name}"):
            self._views.add(view)
            self.connection.register(view.name, rows)

    def adopt(self, table: Table, source: object) -> bool:
        """A relation runs only in its own database."""
        if isinstance(source, duckdb.DuckDBPyRelation) and not self._owned:
            with suppress(QueryError):
                self._register(table, source)
                return True
        return False

    def drop(self, table: Table) -> None:
        if table in self._views:
            with self.running("drop", f"-- unregister {table.name}"):
                self.connection.unregister(table.name)
        else:
            super().drop(table)

    def replace(self, old: Sequence[Table], new: Sequence[Swap]) -> None:
        """In one call, since the caller's transaction has no savepoint to go back to from halfway."""
        steps = [f"DROP TABLE {self.render(table)}" for table in old]
        for staged, target, comment in new:
            steps.append(f"ALTER TABLE {self.render(staged)} RENAME TO {self.render(column(target.name))}")
            steps.append(self.comment_statement(target, comment))
        with interrupts.held():
            self.run("publish", "; ".join(steps))

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        if self._in_callers_transaction or self._in_our_transaction:
            yield
            return
        self._in_our_transaction = True
        try:
            with interrupts.undone_on_failure(lambda: self.run("rollback", "ROLLBACK")):
                self.run("begin", "BEGIN")
                yield
                with interrupts.held():
                    self.run("commit", "COMMIT")
        finally:
            self._in_our_transaction = False

    def close(self, *, failed: bool = False) -> None:
        super().close()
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


def _scanned(plan: object) -> Iterator[Table]:
    if isinstance(plan, dict) and all(
        isinstance(plan.get(key), str) for key in ("catalog", "schema", "table")
    ):
        yield Table((plan["catalog"], plan["schema"]), plan["table"])
    for part in plan.values() if isinstance(plan, dict) else plan if isinstance(plan, list) else ():
        yield from _scanned(part)
