"""PostgreSQL, through psycopg 3. It needs no extension, function or superuser."""

import re
from collections.abc import Collection, Generator, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from itertools import chain
from typing import Any

import psycopg
from psycopg.pq import TransactionStatus
from psycopg.rows import tuple_row
from sqlglot import exp

from sqlmine.engines import interrupts
from sqlmine.engines.base import BATCH_ROWS, Engine, Entry, Namespace, Row, Swap
from sqlmine.engines.binder import Binder
from sqlmine.engines.dialects import DIALECTS, with_era
from sqlmine.engines.expressions import column
from sqlmine.engines.lineage import tables_behind
from sqlmine.engines.names import NAME_BYTES, abbreviated
from sqlmine.engines.queries import Query, Table, inline, limited, query, sql
from sqlmine.engines.types import Column
from sqlmine.errors import QueryError, SqlmineError

_SETTINGS = {
    # sqlglot writes strings for the first. The others fix how values become text.
    "standard_conforming_strings": "on",
    "client_encoding": "UTF8",
    "extra_float_digits": "1",
    "DateStyle": "ISO",
    "IntervalStyle": "postgres",
    "bytea_output": "hex",
    "array_nulls": "on",
    "quote_all_identifiers": "off",
    # Compiling a short query takes longer than running it.
    "jit": "off",
    # The planner takes every array for ten elements, so it would cache them and spare parallel workers.
    "enable_memoize": "off",
    "parallel_tuple_cost": "0.001",
    # Each scratch table is analysed, and a small sample plans it well enough.
    "default_statistics_target": "10",
}
_SET_LOCALLY = "".join(f"SET LOCAL {name} = '{value}'; " for name, value in _SETTINGS.items())
#: The columns whose names were too long for PostgreSQL, by the names that they go by there.
_WHOLE_NAMES: dict[str, str] = {}


def _with_short_names(part: exp.Expr) -> exp.Expr:
    is_a_column = isinstance(part, exp.Identifier) and not isinstance(part.parent, exp.Table)
    if is_a_column and (short := abbreviated(part.name)) != part.name:
        _WHOLE_NAMES[short] = part.name
        return exp.to_identifier(short, quoted=True)
    return DIALECTS["postgres"].translate(part)


# Unlike that of `to_sql`, our own SQL must use the short names.
_BINDER = Binder("postgres", _with_short_names)


class Postgres(Engine):
    name = "PostgreSQL"
    dialect = "postgres"
    failure = (psycopg.Error,)
    temporary = ("pg_temp",)
    connection: psycopg.Connection[Any]

    def __init__(self, connection: psycopg.Connection[Any], *, owned: bool = False) -> None:
        super().__init__(connection, owned=owned)
        self._in_our_block = False
        #: The server process that ran our latest transaction, and the one that has our temporary tables.
        self._backend = self._temporary_backend = 0

    @classmethod
    def open(cls, url: str) -> Postgres:
        try:
            options: dict[str, Any] = psycopg.conninfo.conninfo_to_dict(url)
        except psycopg.Error:  # its message quotes pieces of the URL
            raise SqlmineError(
                "The PostgreSQL URL is malformed. Percent-encode any special characters."
            ) from None
        if "@" in str(options.get("host")) or "@" in str(options.get("dbname")):
            raise SqlmineError("The PostgreSQL URL has a stray '@' or '/'. In a password, write %40 or %2F.")
        defaults: dict[str, Any] = {
            "connect_timeout": 10,
            "application_name": "sqlmine",
            "client_encoding": "utf8",
        }
        try:
            return cls(psycopg.connect(autocommit=True, **defaults | options), owned=True)
        except psycopg.Error as error:
            reason = str(error).strip().partition("\n")[0]
            raise SqlmineError(f"Cannot connect to PostgreSQL: {reason}") from None

    def render(self, statement: object) -> str:
        return _BINDER.render(statement)

    def execute(self, text: str) -> list[Row]:
        with self._executing(text) as cursor:
            return cursor.fetchall() if cursor.description else [(cursor.rowcount,)]

    @contextmanager
    def _executing(self, text: str) -> Iterator[psycopg.Cursor[Row]]:
        with self._transaction(), self._cursor() as cursor:
            with interrupts.cancellable(self.connection.cancel_safe):
                cursor.execute(text.encode(self.connection.info.encoding), prepare=False)
            yield cursor

    def _cursor(self) -> psycopg.Cursor[Row]:
        return psycopg.Cursor(self.connection, row_factory=tuple_row)

    def describe(self, query: Query) -> list[Column]:
        text = self.render(limited(query, 0))
        with self.running(query.step, text), self._executing(text) as cursor:
            found = cursor.description or []
        types = self.lookup(_query("type_names", oids=[0, *(each.type_code for each in found)]))
        return [
            Column.parse(_WHOLE_NAMES.get(each.name, each.name), types[each.type_code], "postgres")
            for each in found
        ]

    def batches(self, query: Query) -> Generator[list[Row]]:
        with self._transaction():
            self.run(query.step, f"DECLARE sqlmine_rows CURSOR FOR {self.render(query)}")
            while batch := self.run("fetch", f"FETCH {BATCH_ROWS} FROM sqlmine_rows"):
                yield batch
            self.run("fetch", "CLOSE sqlmine_rows")

    def find(self, parts: Sequence[str]) -> Table | None:
        # As typed, or else as PostgreSQL folds a name without quotes.
        for spelling in (parts[-2:], [part.lower() for part in parts[-2:]]):
            name = self.render(Table(tuple(spelling[:-1]), spelling[-1]))
            for schema, table, database in self.run("find", _query("find", name=name)):
                if len(parts) < 3 or parts[0] == database:
                    return Table((schema,), table)
        return None

    def namespace(self, parts: Sequence[str]) -> Namespace:
        for found in self.run("schemas", _query("schemas", name=".".join(parts))):
            return found
        raise SqlmineError(
            f"There is no schema {'.'.join(parts)!r}." if parts else "There is no current schema."
        )

    def entries(self, namespace: Namespace, prefix: str = "") -> list[Entry]:
        listed = self.run("tables", _query("tables", schema=namespace[0], prefix=prefix))
        return [Entry(Table(namespace, name), comment) for name, comment in listed]

    def reads(self, text: str, among: Collection[Table]) -> list[Table]:
        behind = tables_behind(self, text, self._definitions)
        return [table for table in among if table in behind]

    def _definitions(
        self, tables: Collection[Table], functions: Collection[str]
    ) -> list[tuple[str, Namespace]]:
        asked = _query("definitions", tables=["", *map(self.render, tables)], functions=["", *functions])
        found = self.run(asked.step, asked)
        return [(text, home) for text, schema in found for home in {(), (schema,) if schema else ()}]

    def session_id(self) -> str:
        # Behind a pooler, the number that the driver knows is the pooler's invention.
        return str(self.run("sessions", "SELECT PG_BACKEND_PID()")[0][0])

    def live_sessions(self) -> list[str]:
        return [str(pid) for (pid,) in self.run("sessions", "SELECT pid FROM pg_catalog.pg_stat_activity")]

    def same_name(self, first: str, second: str) -> bool:
        return first == second

    def check_name(self, name: str) -> None:
        if len(name.encode()) > NAME_BYTES:
            raise SqlmineError(
                f"PostgreSQL would cut {name!r} short at {NAME_BYTES} bytes. Choose a shorter `into`."
            )

    def check_writable(self, namespace: Namespace) -> None:
        asked = inline("privileges", "SELECT HAS_SCHEMA_PRIVILEGE($schema, 'CREATE')", schema=namespace[0])
        if not self.run(asked.step, asked)[0][0]:
            raise SqlmineError(
                f"You may not create tables in the schema {namespace[0]!r}. Name another in `into`."
            )

    def create(self, table: Table, query: Query, comment: str, dense_keys: int = 0) -> int:
        with self._making(table, comment):
            ((count,),) = self.run(query.step, f"CREATE {self._scratch(table)} AS {self.render(query)}")
        return int(count)

    def create_result(self, table: Table, query: Query, comment: str) -> int:
        with self._transaction():
            count = self.create(table, query, comment)
            collated = self.run("columns", _query("collated", name=self.render(table)))
            changes = [f"ALTER {self.render(column(name))} TYPE {kind}" for name, kind in collated]
            if changes:  # naming the same type again resets the collation
                self.run("columns", f"ALTER TABLE {self.render(table)} {', '.join(changes)}")
        return count

    def load(self, table: Table, columns: Sequence[Column], rows: Iterator[list[Row]], comment: str) -> None:
        copy = f"COPY {self.render(table)} FROM STDIN"
        timed = [each.kind.is_moment for each in columns]
        has_times = any(timed)
        with self._making(table, comment):
            definitions = (f"{self.render(column(each.name))} {self.render(each.type)}" for each in columns)
            self.run("load", f"CREATE {self._scratch(table)} ({', '.join(definitions)})")
            with self.running("load", copy), self._cursor() as cursor, cursor.copy(copy.encode()) as stream:
                for row in chain.from_iterable(rows):
                    stream.write_row(_with_eras(row, timed) if has_times else row)

    @contextmanager
    def _making(self, table: Table, comment: str) -> Iterator[None]:
        """Nobody sees a scratch table until it is marked, and rid of the schema's default grants."""
        try:
            with self._transaction():
                yield
                name = self.render(table)
                granted = self.run("grants", _query("grantees", name=name))
                revocations = "".join(f"REVOKE ALL ON {name} FROM {role}; " for (role,) in granted)
                self.run("analyse", f"{revocations}{self.comment_statement(table, comment)}; ANALYZE {name}")
                if table.namespace == self.temporary:
                    self._temporary_backend = self._backend
        except QueryError as error:
            if re.match(r"row is too big|tables can have at most|target lists can have at most", error.cause):
                raise SqlmineError(
                    "The table is too wide for PostgreSQL, where a row holds 8 kB: about 1,000 numbers, "
                    "or 1,500 small integers. Choose fewer with `columns`, or mine it in DuckDB."
                ) from None
            raise

    def _scratch(self, table: Table) -> str:
        # Unlike temporary tables, unlogged ones need no TEMP privilege, and parallel workers can read them.
        return (
            f"{'TEMPORARY' if table.namespace == self.temporary else 'UNLOGGED'} TABLE {self.render(table)}"
        )

    def replace(self, old: Sequence[Table], new: Sequence[Swap]) -> None:
        for table in old:
            if table not in (each.target for each in new):
                self.drop(table)
        for staged, target, comment in new:
            if target not in old:
                self.run("publish", f"CREATE TABLE {self.render(target)} (LIKE {self.render(staged)})")
            self._refill(self.render(target), self.render(staged))
            self.run("analyse", f"{self.comment_statement(target, comment)}; ANALYZE {self.render(target)}")

    def _refill(self, name: str, source: str) -> None:
        """The table stays, so the views and grants on it survive. TRUNCATE would empty it for older snapshots."""
        wanted, present = (self.lookup(_query("columns", name=table)) for table in (source, name))
        quoted = {each: self.render(column(each)) for each in wanted | present}
        changes = [f"DROP {quoted[each]}" for each, kind in present.items() if wanted.get(each) != kind]
        changes += [
            f"ADD {quoted[each]} {kind}" for each, kind in wanted.items() if present.get(each) != kind
        ]
        template = "SELECT 1 FROM pg_catalog.pg_class WHERE oid = TO_REGCLASS($name) AND relreplident = 'd'"
        if self.run("columns", sql(template, name=name)):  # where every table is replicated, DELETE needs it
            changes.append("REPLICA IDENTITY FULL")
        if changes:
            self.run("publish", f"ALTER TABLE {name} {', '.join(changes)}")
        listed = ", ".join(map(quoted.__getitem__, wanted))
        self.run("publish", f"DELETE FROM {name}; INSERT INTO {name} ({listed}) TABLE {source}")

    @contextmanager
    def _transaction(self, isolation: str = "READ COMMITTED") -> Iterator[None]:
        """One of our own, or a savepoint in the caller's: either way a failure undoes only this block."""
        if self._in_our_block:
            yield
            return
        is_ours, self._in_our_block = self._is_idle or self._owned, True
        try:
            with (
                self.explaining("transaction", "-- a transaction, or a savepoint"),
                self._own_transaction() if self._owned else self.connection.transaction(),
            ):
                if is_ours:
                    self._prepare(isolation)
                yield
        finally:
            self._in_our_block = False

    @contextmanager
    def _own_transaction(self) -> Iterator[None]:
        """A pooler takes the session back between transactions. So on a connection of our own that has temporary
        tables, the next transaction begins as this one ends."""

        def send(text: str) -> None:
            is_pooled = self._temporary_backend not in (0, self.connection.info.backend_pid)
            self.connection.execute(f"{text}; BEGIN" if is_pooled else text, prepare=False)

        if self._is_idle:
            self.connection.execute("BEGIN", prepare=False)
        try:
            yield
        except BaseException:
            with suppress(psycopg.Error):
                send("ROLLBACK")
            raise
        send("COMMIT")

    def _prepare(self, isolation: str) -> None:
        """Our settings end with each transaction, so a pooler may give the session to others in between."""
        text = f"SET TRANSACTION ISOLATION LEVEL {isolation}; {_SET_LOCALLY}SELECT PG_BACKEND_PID()"
        with self._cursor() as cursor:
            cursor.execute(text.encode(), prepare=False)
            while cursor.nextset():
                pass
            ((self._backend,),) = cursor.fetchall()
        if self._temporary_backend not in (0, self._backend):
            self._temporary_backend = 0
            raise SqlmineError(
                "A pooler has moved this connection away from its temporary tables. Pass `into`, or a URL as `con`."
            )

    @property
    def _is_idle(self) -> bool:
        return self.connection.info.transaction_status == TransactionStatus.IDLE

    def snapshot(self) -> AbstractContextManager[None]:
        return self._transaction("REPEATABLE READ")

    @contextmanager
    def publishing(self, name: str) -> Iterator[None]:
        with self._transaction():
            self.run("lock", sql("SELECT PG_ADVISORY_XACT_LOCK(HASHTEXT($key))", key=f"sqlmine {name}"))
            yield

    @contextmanager
    def borrowed(self) -> Iterator[None]:
        """In the caller's transaction our settings would outlast the run, so they are put back."""
        if self._is_idle or self._owned:
            yield
            return
        current = [sql("CURRENT_SETTING($name)", name=name) for name in _SETTINGS]
        (before,) = self.run("settings", sql("SELECT $current", current=current))
        with interrupts.followed_by(lambda: self._set(dict(zip(_SETTINGS, before, strict=True)))):
            self._set(_SETTINGS)
            yield

    def _set(self, settings: dict[str, str]) -> None:
        calls = [
            sql("SET_CONFIG($name, $value, TRUE)", name=name, value=value) for name, value in settings.items()
        ]
        self.run("settings", sql("SELECT $calls", calls=calls))


def _query(name: str, /, **parameters: object) -> Query:
    return query(f"engines/postgres/{name}", **parameters)


def _with_eras(row: Row, timed: Sequence[bool]) -> Row:
    return tuple(
        with_era(cell) if cell and is_timed else cell for cell, is_timed in zip(row, timed, strict=True)
    )
