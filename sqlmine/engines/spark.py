"""Spark, through a classic or a Connect session."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from itertools import chain, islice

import pyarrow as pa
from py4j.protocol import Py4JError
from pyspark.errors import AnalysisException, PySparkException
from pyspark.sql import DataFrame, SparkSession

from sqlmine.engines.base import Engine, Entry, Namespace, Row
from sqlmine.engines.queries import Query, Table, cast, column, identifier, inline, named, node
from sqlmine.engines.types import Column
from sqlmine.errors import SqlmineError

_SETTINGS = {
    # Either would change the strings that sqlglot writes.
    "spark.sql.variable.substitute": "false",
    "spark.sql.parser.escapedStringLiterals": "false",
}
_VALUES_PER_LOAD = 4_000_000


class Spark(Engine):
    name = "Spark"
    dialect = "spark"
    failure = (PySparkException, Py4JError)
    temporary = ()

    def __init__(self, session: SparkSession, *, owned: bool = False) -> None:
        self.spark, self._owned, self._tag = session, owned, f"sqlmine-{id(self)}"

    @classmethod
    def open(cls, url: str) -> Spark:
        try:
            session = SparkSession.builder.remote(url).create()
        except (PySparkException, ValueError) as error:
            raise SqlmineError(
                f"Cannot connect to Spark: {type(error).__name__}. Check the sc:// URL."
            ) from None
        # By default a server that is down is retried for ten minutes.
        from pyspark.sql.connect.client.retries import DefaultPolicy

        session.client.set_retry_policies([DefaultPolicy(max_retries=4)])
        return cls(session, owned=True)

    def execute(self, text: str) -> list[Row]:
        try:
            return [tuple(row) for row in self.spark.sql(text).collect()]
        except KeyboardInterrupt:
            self.spark.interruptTag(self._tag)  # a Connect server would carry on without us
            raise

    def describe(self, query: Query) -> list[Column]:
        text = self.render(query)
        with self.running(query.step, text):
            fields = self.spark.sql(text).schema.fields
        types = (re.sub(r" collate \w+", "", field.dataType.simpleString()) for field in fields)
        return [Column.parse(field.name, name, "spark") for field, name in zip(fields, types, strict=True)]

    def find(self, parts: Sequence[str]) -> Table | None:
        entry = self._entry(Table(tuple(parts[:-1]), parts[-1]))
        return entry.table if entry else None

    def _entry(self, table: Table) -> Entry | None:
        name = self.render(table)
        with self.running("find", f"-- look up {name}"):
            try:
                found = self.spark.catalog.getTable(name)
            except AnalysisException:
                return None
        namespace = (*filter(None, [found.catalog]), *(found.namespace or ()))
        return Entry(Table(namespace, found.name), None if found.tableType == "VIEW" else found.description)

    def namespace(self, parts: Sequence[str]) -> Namespace:
        with self.running("schemas", "-- look up the schema"):
            catalog = self.spark.catalog
            name = ".".join(self.render(identifier(part)) for part in parts or [catalog.currentDatabase()])
            if not catalog.databaseExists(name):
                raise SqlmineError(f"There is no schema {'.'.join(parts)!r}.")
            found = catalog.getDatabase(name)
        return (str(found.catalog), found.name)

    def entries(self, namespace: Namespace, prefix: str = "") -> list[Entry]:
        listed = self.run("tables", f"SHOW TABLES IN {self.render(Table(namespace[:-1], namespace[-1]))}")
        names = [name for _, name, is_temporary in listed if not is_temporary]
        entries = (
            self._entry(Table(namespace, name)) for name in names if name.lower().startswith(prefix.lower())
        )
        return [entry for entry in entries if entry]

    def check_name(self, name: str) -> None:
        if not re.fullmatch(r"\w{1,128}", name, re.ASCII):
            raise SqlmineError(
                f"Spark allows up to 128 letters, digits and '_' in a table's name, not {name!r}."
            )

    def scratch_namespace(self, results: Namespace) -> Namespace:
        # Written tables end the plan's lineage, outlive an executor, and have sizes that joins are planned by.
        return results or self.namespace([])

    def create(self, table: Table, query: Query, comment: str, dense_keys: int = 0) -> None:
        text = self.render(query)
        if table.namespace == self.temporary:
            with self.running(query.step, text):
                self.spark.sql(text).localCheckpoint().createTempView(table.name)
        else:
            self.run(
                query.step,
                f"CREATE TABLE {self.render(table)} COMMENT {self.render(node(comment))} AS {text}",
            )

    def load(self, table: Table, columns: Sequence[Column], rows: Iterator[list[Row]], comment: str) -> None:
        nothing = [named(cast(None, each.type), each.name) for each in columns]
        self.create(table, inline("load", "SELECT $nothing WHERE FALSE", nothing=nothing), comment)
        typed = [
            self.render(cast(column(f"c{position}"), each.type)) for position, each in enumerate(columns)
        ]
        remaining = chain.from_iterable(rows)
        while batch := list(islice(remaining, _VALUES_PER_LOAD // len(columns))):
            arrow = pa.table(
                {f"c{position}": values for position, values in enumerate(zip(*batch, strict=True))}
            )
            with self.running("load", f"-- append {len(batch)} rows to {table.name} through Arrow"):
                self.spark.createDataFrame(arrow).selectExpr(*typed).write.insertInto(self.render(table))

    def adopt(self, table: Table, source: object) -> bool:
        if not isinstance(source, DataFrame):
            return False
        with self.running("adopt", f"-- register a DataFrame as {table.name}"):
            source.createTempView(table.name)
        return True

    def drop(self, table: Table) -> None:
        if table.namespace == self.temporary:
            self.run("drop", f"DROP VIEW IF EXISTS {self.render(table)}")
        else:
            self.run("drop", f"DROP TABLE IF EXISTS {self.render(table)} PURGE")

    def swap(self, staged: Table, target: Table, comment: str) -> None:
        # Marked first, so that a run that stops here leaves nothing that a rerun may not replace.
        self.run("mark", self.comment_statement(staged, comment))
        self.drop(target)
        self.run(
            "publish", f"ALTER TABLE {self.render(staged)} RENAME TO {self.render(identifier(target.name))}"
        )

    def snapshot(self) -> AbstractContextManager[None]:
        return nullcontext()

    def publishing(self, name: str) -> AbstractContextManager[None]:
        return nullcontext()

    @contextmanager
    def session(self) -> Iterator[None]:
        with self.running("settings", "-- read the settings"):
            before = {name: self.spark.conf.get(name, None) for name in _SETTINGS}
            is_outermost = self._tag not in self.spark.getTags()
        try:
            self._set(dict(_SETTINGS))
            self.spark.addTag(self._tag)
            yield
        finally:
            if is_outermost:
                self.spark.removeTag(self._tag)
            self._set(before)

    def _set(self, settings: dict[str, str | None]) -> None:
        for name, value in settings.items():
            if value is None:
                self.spark.conf.unset(name)
            else:
                self.spark.conf.set(name, value)

    def close(self, *, failed: bool = False) -> None:
        if self._owned:
            self.spark.stop()
