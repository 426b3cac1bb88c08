"""Spark, through a classic or a Connect session."""

import re
import shutil
from collections.abc import Collection, Generator, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import chain, islice
from pathlib import Path
from urllib.parse import unquote, urlparse

import pyarrow as pa
from pyspark.errors import AnalysisException, PySparkException
from pyspark.sql import DataFrame, SparkSession
from pyspark.util import is_remote_only

from sqlmine.engines import interrupts
from sqlmine.engines.base import BATCH_ROWS, Engine, Entry, Namespace, Row, Swap
from sqlmine.engines.expressions import cast, column, named
from sqlmine.engines.names import SCRATCH_PREFIX
from sqlmine.engines.queries import Query, Table, inline, select_all
from sqlmine.engines.types import Column
from sqlmine.errors import QueryError, SqlmineError

_VALUES_PER_LOAD = 4_000_000
# Spark passes over a file whose name starts with an underscore.
_MARK_FILE = "_made_by_sqlmine"


def _failures() -> tuple[type[Exception], ...]:
    if is_remote_only():  # the package pyspark-client
        return (PySparkException,)
    from py4j.protocol import Py4JError

    return (PySparkException, Py4JError)


class Spark(Engine):
    name = "Spark"
    dialect = "spark"
    failure = _failures()
    temporary = ()
    has_infinities = False
    connection: SparkSession

    def __init__(self, connection: SparkSession, *, owned: bool = False) -> None:
        super().__init__(connection, owned=owned)
        # A classic session's own tags can be cancelled only by the thread that set them.
        context = getattr(connection, "sparkContext", None)
        self._add_tag, self._remove_tag, self._cancel = (
            partial(method, f"sqlmine-{id(self)}")
            for method in (
                (context.addJobTag, context.removeJobTag, context.cancelJobsWithTag)
                if context
                else (connection.addTag, connection.removeTag, connection.interruptTag)
            )
        )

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
        with interrupts.cancellable(self._cancel):
            return [tuple(row) for row in self._sql(text).collect()]

    def _sql(self, text: str) -> DataFrame:
        if "${" in text and self._expands_variables:  # in a column's name, or in the user's own SQL
            text = text.replace("${", "$${sqlmine.nothing}{")
        return self.connection.sql(text)

    @property
    def _expands_variables(self) -> bool:
        """Tried rather than read, since a session may forbid even reading its settings."""
        return self.connection.sql("SELECT 1 AS `a${sqlmine.nothing}`").columns == ["a"]

    def batches(self, query: Query) -> Generator[list[Row]]:
        text = self.render(query)
        with self.running(query.step, text):
            rows = self._sql(text).toLocalIterator()
            while batch := [tuple(row) for row in islice(rows, BATCH_ROWS)]:
                yield batch

    def describe(self, query: Query) -> list[Column]:
        text = self.render(query)
        with self.running(query.step, text):
            fields = self._sql(text).schema.fields
        types = (re.sub(r" collate \w+", "", field.dataType.simpleString()) for field in fields)
        return [Column.parse(field.name, name, "spark") for field, name in zip(fields, types, strict=True)]

    def find(self, parts: Sequence[str]) -> Table | None:
        entry = self._entry(Table(tuple(parts[:-1]), parts[-1]))
        return entry.table if entry else None

    def _entry(self, table: Table) -> Entry | None:
        name = self.render(table)
        with self.running("find", f"-- look up {name}"):
            try:
                found = self.connection.catalog.getTable(name)
            except AnalysisException:
                return None
        namespace = (*filter(None, [found.catalog]), *(found.namespace or ()))
        return Entry(Table(namespace, found.name), None if found.tableType == "VIEW" else found.description)

    def namespace(self, parts: Sequence[str]) -> Namespace:
        with self.running("schemas", "-- look up the schema"):
            catalog = self.connection.catalog
            name = ".".join(self.render(column(part)) for part in parts or [catalog.currentDatabase()])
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

    def comment(self, table: Table) -> str | None:
        entry = self._entry(table)
        return entry.comment if entry else None

    def _folder(self, namespace: Namespace) -> Path | None:
        """Where a schema keeps its tables, if that is on this machine."""
        name = self.render(Table(namespace[:-1], namespace[-1]))
        with self.running("schemas", f"-- look up the folder of {name}"):
            location = urlparse(self.connection.catalog.getDatabase(name).locationUri or "")
        return Path(unquote(location.path)) if location.scheme == "file" else None

    def remnants(self, namespace: Namespace, prefix: str) -> list[Entry]:
        """The built-in catalog ends with its session, and leaves the tables' folders behind."""
        folder = self._folder(namespace)
        return [
            Entry(table, mark.read_text(encoding="utf-8") if mark.is_file() else None)
            for path in (folder.glob(f"{prefix.lower()}*") if folder else ())
            for table, mark in [(Table(namespace, path.name), path / _MARK_FILE)]
            if not self._entry(table)
        ]

    def reads(self, text: str, among: Collection[Table]) -> list[Table]:
        """From the plan before it is optimised, and from the files, which a DataFrame may read by their path."""
        ((plans,),) = self.run("lineage", f"EXPLAIN EXTENDED {text}")
        with self.running("lineage", f"-- list the files of {text}"):
            folders = {Path(unquote(urlparse(file).path)).parent for file in self._sql(text).inputFiles()}
        named = {name.lower() for name in re.findall(r"SubqueryAlias (\S+)", plans.replace("`", ""))}
        return [
            table
            for table in among
            if ".".join((*table.namespace, table.name)).lower() in named
            or any(
                each.name == table.name.lower() and each.parent == self._folder(table.namespace)
                for each in folders
            )
        ]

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
            with self.running(query.step, text), interrupts.cancellable(self._cancel):
                self._sql(text).localCheckpoint().createTempView(table.name)
        else:
            with interrupts.undone_on_failure(partial(self._remove_folder, table)):
                self.run(
                    query.step,
                    f"CREATE TABLE {self.render(table)} COMMENT {self.render(comment)} AS {text}",
                )

    def _remove_folder(self, table: Table) -> None:
        """A write that fails leaves one, which no DROP can reach."""
        folder = self._folder(table.namespace)
        if folder and table.name.startswith(SCRATCH_PREFIX) and not self._entry(table):
            shutil.rmtree(folder / table.name.lower(), ignore_errors=True)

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
                self.connection.createDataFrame(arrow).selectExpr(*typed).write.insertInto(self.render(table))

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

    def replace(self, old: Sequence[Table], new: Sequence[Swap]) -> None:
        """With no transactions, the old tables step aside until all the new ones stand, and return if one fails."""
        folder = self._folder(new[0].target.namespace if new else old[0].namespace)
        listed = [table for table in old if self._entry(table)]
        with interrupts.held():
            if not new:
                self._drop_all(listed)
                return
            for table in set(old) - set(listed):
                if folder and (folder / table.name / _MARK_FILE).is_file():  # one of the `remnants`
                    shutil.rmtree(folder / table.name)
            aside = {
                table: Table(table.namespace, f"{new[0].staged.name}_old_{n}")
                for n, table in enumerate(listed)
            }
            with ExitStack() as undo:
                for table, other in aside.items():
                    undo.enter_context(interrupts.undone_on_failure(partial(self._move_back, other, table)))
                    self._move(table, other)
                for staged, target, comment in new:
                    undo.enter_context(interrupts.undone_on_failure(partial(self.drop, target)))
                    self._move(staged, target, comment)
                    if folder and (folder / target.name.lower()).is_dir():
                        (folder / target.name.lower() / _MARK_FILE).write_text(comment, encoding="utf-8")
            with interrupts.followed_by(partial(self._drop_all, aside.values())):
                pass  # the new result stands, so a failure here only earns a second try

    def _drop_all(self, tables: Collection[Table]) -> None:
        for table in tables:
            self.drop(table)

    def _move(self, table: Table, to: Table, comment: str | None = None) -> None:
        """By copying, in a catalog that cannot rename."""
        try:
            # Marked first, so that a kill here leaves nothing that a rerun may not replace.
            if comment:
                self.run("mark", self.comment_statement(table, comment))
            self.run("publish", f"ALTER TABLE {self.render(table)} RENAME TO {self.render(column(to.name))}")
        except QueryError:
            self.create(to, select_all(table, "publish"), comment or self.comment(table) or "")
            self.drop(table)

    def _move_back(self, aside: Table, table: Table) -> None:
        if self._entry(aside):
            self.drop(table)
            self._move(aside, table)

    @contextmanager
    def borrowed(self) -> Iterator[None]:
        """No setting is read or changed. The tag lets Ctrl-C cancel our jobs, and no others."""
        with interrupts.followed_by(self._remove_tag):
            self._add_tag()
            yield

    def close(self, *, failed: bool = False) -> None:
        if self._owned:
            self.connection.stop()
