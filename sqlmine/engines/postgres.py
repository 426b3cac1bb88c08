"""PostgreSQL, through psycopg 3. It needs no extension, function or superuser."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import psycopg
from psycopg.pq import TransactionStatus
from psycopg.rows import tuple_row
from sqlglot import exp

from sqlmine.engines.base import Engine, Entry, Namespace, Row
from sqlmine.engines.queries import (
    Node,
    Query,
    Table,
    identifier,
    inline,
    limited,
    query,
    sql,
)
from sqlmine.engines.types import Column
from sqlmine.errors import QueryError, SqlmineError

_NAME_BYTES = 63
_SETTINGS = {
    # sqlglot writes strings for the first; the next two fix how values become text.
    "standard_conforming_strings": "on",
    "extra_float_digits": "1",
    "DateStyle": "ISO",
    # Compiling a short query takes longer than running it.
    "jit": "off",
    # The planner takes every array for ten elements, so it would cache them and spare parallel workers.
    "enable_memoize": "off",
    "parallel_tuple_cost": "0.001",
    # Each scratch table is analysed, and a small sample plans it well enough.
    "default_statistics_target": "10",
}


class Postgres(Engine):
    name = "PostgreSQL"
    dialect = "postgres"
    failure = (psycopg.Error,)
    temporary = ("pg_temp",)

    def __init__(self, connection: psycopg.Connection[Any], *, owned: bool = False) -> None:
        self.connection, self._owned = connection, owned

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

    def execute(self, text: str) -> list[Row]:
        with self._cursor() as cursor:
            cursor.execute(text.encode(self.connection.info.encoding), prepare=False)
            return cursor.fetchall() if cursor.description else [(cursor.rowcount,)]

    @contextmanager
    def _cursor(self) -> Iterator[psycopg.Cursor[Row]]:
        # A transaction of our own, or a savepoint in the caller's: either way a failure undoes only this.
        with self.connection.transaction(), psycopg.Cursor(self.connection, row_factory=tuple_row) as cursor:
            yield cursor

    def describe(self, query: Query) -> list[Column]:
        text = self.render(limited(query, 0))
        with self.running(query.step, text), self._cursor() as cursor:
            found = (
                cursor.execute(text.encode(self.connection.info.encoding), prepare=False).description or []
            )
        types = self.lookup(_query("type_names", oids=[0, *(each.type_code for each in found)]))
        return [Column.parse(each.name, types[each.type_code], "postgres") for each in found]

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

    @property
    def session_id(self) -> str:
        return str(self.connection.info.backend_pid)

    def live_sessions(self) -> list[str]:
        return [str(pid) for (pid,) in self.run("sessions", "SELECT pid FROM pg_catalog.pg_stat_activity")]

    def same_name(self, first: str, second: str) -> bool:
        return first == second

    def check_name(self, name: str) -> None:
        if len(name.encode()) > _NAME_BYTES:
            raise SqlmineError(
                f"PostgreSQL would cut {name!r} short at {_NAME_BYTES} bytes. Choose a shorter `into`."
            )

    def check_writable(self, namespace: Namespace) -> None:
        asked = inline("privileges", "SELECT HAS_SCHEMA_PRIVILEGE($schema, 'CREATE')", schema=namespace[0])
        if not self.run(asked.step, asked)[0][0]:
            raise SqlmineError(
                f"You may not create tables in the schema {namespace[0]!r}. Name another in `into`."
            )

    def create(self, table: Table, query: Query, comment: str, dense_keys: int = 0) -> int:
        with self._transaction():
            ((count,),) = self.run(query.step, f"CREATE {self._scratch(table)} AS {self.render(query)}")
            self._finish(table, comment)
        return int(count)

    def load(self, table: Table, columns: Sequence[Column], rows: Iterator[list[Row]], comment: str) -> None:
        copy = f"COPY {self.render(table)} FROM STDIN"
        with self._transaction():
            self.run("load", f"CREATE {self._scratch(table)} ({', '.join(map(self._definition, columns))})")
            with self.running("load", copy), self._cursor() as cursor, cursor.copy(copy.encode()) as stream:
                for batch in rows:
                    for row in batch:
                        stream.write_row(row)
            self._finish(table, comment)

    def _scratch(self, table: Table) -> str:
        # Unlike temporary tables, unlogged ones need no TEMP privilege, and parallel workers can read them.
        return (
            f"{'TEMPORARY' if table.namespace == self.temporary else 'UNLOGGED'} TABLE {self.render(table)}"
        )

    def _definition(self, column: Column) -> str:
        return self.render(exp.ColumnDef(this=identifier(column.name), kind=column.type.copy()))

    def _finish(self, table: Table, comment: str) -> None:
        self.run("analyse", f"{self.comment_statement(table, comment)}; ANALYZE {self.render(table)}")

    def drop(self, table: Table) -> None:
        self.run("drop", f"DROP TABLE IF EXISTS {self.render(table)}")

    def retract(self, table: Table) -> None:
        """Publishing is one transaction, so nobody sees it halfway."""

    def swap(self, staged: Table, target: Table, comment: str) -> None:
        """Refill the table that is there, so that the views and grants on it survive."""
        source, name = self.render(staged), self.render(target)
        self.run("publish", f"CREATE TABLE IF NOT EXISTS {name} (LIKE {source}); TRUNCATE {name}")
        wanted, present = (self.lookup(_query("columns", name=table)) for table in (source, name))
        quoted = {column: self.render(identifier(column)) for column in wanted | present}
        changes = [f"DROP {quoted[column]}" for column, kind in present.items() if wanted.get(column) != kind]
        changes += [
            f"ADD {quoted[column]} {kind}" for column, kind in wanted.items() if present.get(column) != kind
        ]
        if changes:
            self.run("publish", f"ALTER TABLE {name} {', '.join(changes)}")
        self.run(
            "publish", f"INSERT INTO {name} ({', '.join(map(quoted.__getitem__, wanted))}) TABLE {source}"
        )
        self._finish(target, comment)

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with self.running("transaction", "-- a transaction, or a savepoint"), self.connection.transaction():
            yield

    @property
    def _is_idle(self) -> bool:
        return self.connection.info.transaction_status == TransactionStatus.IDLE

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        is_ours = self._is_idle
        with self._transaction():
            if is_ours:  # not through `run`, whose savepoint would forbid it
                self.connection.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield

    @contextmanager
    def publishing(self, name: str) -> Iterator[None]:
        with self._transaction():
            self.run("lock", sql("SELECT PG_ADVISORY_XACT_LOCK(HASHTEXT($key))", key=f"sqlmine {name}"))
            yield

    @contextmanager
    def session(self) -> Iterator[None]:
        (before,) = self.run("settings", sql("SELECT $values", values=[_setting(name) for name in _SETTINGS]))
        try:
            self._set(_SETTINGS)
            yield
        except BaseException:
            with suppress(QueryError):  # the first failure is the one to raise
                self._set(dict(zip(_SETTINGS, before, strict=True)))
            raise
        self._set(dict(zip(_SETTINGS, before, strict=True)))

    def _set(self, settings: dict[str, str]) -> None:
        calls = [
            sql("SET_CONFIG($name, $value, $is_local)", name=name, value=value, is_local=not self._is_idle)
            for name, value in settings.items()
        ]
        self.run("settings", sql("SELECT $calls", calls=calls))

    def close(self, *, failed: bool = False) -> None:
        if self._owned:
            self.connection.close()


def _query(name: str, /, **parameters: object) -> Query:
    return query(f"engines/postgres/{name}", **parameters)


def _setting(name: str) -> Node:
    return sql("CURRENT_SETTING($name)", name=name)
