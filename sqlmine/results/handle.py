"""The one way to read, print and close the tables of a run. If a later run takes their names, it refuses."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import ClassVar, Self

lazy import pandas as pd

from sqlmine.engines.base import Engine, Row
from sqlmine.engines.binder import laid_out
from sqlmine.engines.expressions import bytewise, columns
from sqlmine.engines.names import abbreviated
from sqlmine.engines.publishing import Published
from sqlmine.engines.queries import Query, Relation, Sql, Table, inline, select, select_all, sql
from sqlmine.engines.types import Column
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import QueryError, SqlmineError, suggest
from sqlmine.report.values import visible
lazy from sqlmine.report.notebook import as_html
lazy from sqlmine.report.terminal import plain


class Handle:
    """The tables stay in the database. Each is fetched only when asked for."""

    #: The table that best sums the result up, and its columns worth a first look (empty for all).
    main: ClassVar[str]
    headline: ClassVar[tuple[str, ...]] = ()
    #: The columns that sort each table. One with a minus goes downwards.
    orders: ClassVar[Mapping[str, Sequence[str]]] = {}

    def __init__(
        self,
        workspace: Workspace,
        published: Published,
        rows_skipped: Mapping[str, int],
        notes: Sequence[str],
        by: Sequence[str] = (),
    ) -> None:
        self.engine, self._owns_engine, self._published = workspace.engine, workspace.owns_engine, published
        self.rows_skipped, self.notes = rows_skipped, notes
        #: The columns that name its groups.
        self.by = tuple(by)
        self._columns: dict[str, list[Column]] = {}
        self._completed: dict[str, Query] = {}
        self._is_closed = self._is_reading = False

    # Reading

    @property
    def tables(self) -> dict[str, str]:
        """Each table's full name, ready to put in a query."""
        with self.reading():
            return {key: self.engine.render(table) for key, table in self._published.tables.items()}

    def table(self, key: str, limit: int | None = None) -> pd.DataFrame:
        """One of the tables, or its first rows, as a DataFrame."""
        with self.reading():
            return self.engine.frame(self._select(key, limit))

    def rows(
        self, key: str | None = None, limit: int | None = None, names: Sequence[str] = ()
    ) -> tuple[list[str], list[Row]]:
        """The column names and the rows of one table, by default the main one, as plain Python values."""
        with self.reading():
            return self.engine.values(self._select(key or self.main, limit, names))

    def fetch(self, query: Query) -> list[Row]:
        """The rows of any query over the `stored` tables."""
        with self.reading():
            return self.engine.values(query)[1]

    def query_text(self, key: str, limit: int | None = None) -> str:
        """The query behind `rows`, for a person to run."""
        return laid_out(self.engine.render(self._select(key, limit)), self.engine.dialect)

    def stored(self, key: str) -> Table:
        self._refuse_if_closed()
        tables = self._published.tables
        if key not in tables:
            raise SqlmineError(f"This result has no table {key!r}.{suggest(key, tables)}")
        return tables[key]

    def describe(self, key: str) -> list[Column]:
        if key not in self._columns:
            whole = {abbreviated(name): name for name in self.by}
            with self.reading():
                found = self.engine.describe(select_all(self.stored(key)))
                if lacking := self._lacking(key, {each.name for each in found}):
                    self._completed[key] = select("read", [sql("*"), *lacking], self.stored(key))
                    found = self.engine.describe(self._completed[key])
            self._columns[key] = [Column(whole.get(each.name, each.name), each.type) for each in found]
        return self._columns[key]

    def complete(self, key: str) -> Relation:
        """The stored table, with the columns that it is too old to have."""
        self.describe(key)
        return self._completed.get(key) or self.stored(key)

    def _lacking(self, key: str, present: Collection[str]) -> list[Sql]:
        return []

    def _select(self, key: str, limit: int | None, names: Sequence[str] = ()) -> Query:
        template, parameters = "SELECT $outputs FROM $table", dict[str, object]()
        template += "" if isinstance(rows := self.complete(key), Table) else " AS t"
        if order := self._order(key):
            comparable = {each.name: bytewise(each) for each in self.describe(key)}
            terms = [
                (comparable[term.removeprefix("-")], " DESC" * term.startswith("-"))
                if isinstance(term, str)
                else (term, "")
                for term in order
            ]
            terms += [(comparable[name], "") for name in self.by if name in comparable]
            template += " ORDER BY " + ", ".join(f"$key_{n}{way}" for n, (_, way) in enumerate(terms))
            parameters |= {f"key_{n}": term for n, (term, _) in enumerate(terms)}
        if limit is not None:
            template, parameters["limit"] = f"{template} LIMIT $limit", limit
        return inline("read", template, outputs=columns(names) or sql("*"), table=rows, **parameters)

    def _order(self, key: str) -> Sequence[str | Sql]:
        return self.orders.get(key, ())

    # Printing

    def title(self) -> str:
        """One line that says what was found."""
        raise NotImplementedError

    def remarks(self) -> list[str]:
        """What the reader should know beside the title."""
        return [f"Skipped {rows:,} with {cause}." for cause, rows in self.rows_skipped.items() if rows]

    def preview(self, limit: int | None = 10) -> tuple[list[str], list[Row]]:
        return self.rows(self.main, limit, self.headline and self.by + self.headline)

    def text(self) -> str | None:
        """The result as lines of text, if that shows it better than a table."""
        return None

    def _glance(self) -> str:
        return self.text() or plain(*self.preview())

    def __repr__(self) -> str:
        if not self._is_readable:
            return f"<{'closed' if self._is_closed else 'replaced'} {type(self).__name__}>"
        # As comments, so that a printed model can be read back as rules.
        heading = (f"-- {line}" for line in (self.title(), *self.notes))
        return "\n".join(map(visible, [*heading, *self._glance().split("\n")]))

    def _repr_html_(self) -> str | None:
        return as_html(self) if self._is_readable else None

    # Whether the tables are still this run's

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Checked afterwards too, since the tables may be replaced while they are read."""
        self._refuse_if_closed()
        with self.engine.session():
            if self._is_reading:
                yield
                return
            self._verify()
            try:
                self._is_reading = True
                yield
            except QueryError:
                with suppress(QueryError):  # the failure may have ended the caller's transaction
                    self._verify()
                raise
            finally:
                self._is_reading = False
            self._verify()

    def protect_from(self, workspace: Workspace) -> None:
        """The run must not replace these tables."""
        workspace.protect(self._published.tables.values())

    def _is_in(self, engine: Engine) -> bool:
        """Whether `engine` sees these very tables, perhaps through another connection."""
        voucher = self._published.voucher
        if voucher is None or type(engine) is not type(self.engine):
            return engine.connection is self.engine.connection
        return engine.comment(voucher.table) == voucher.comment

    @property
    def _is_readable(self) -> bool:
        if self._is_closed:
            return False
        with self.engine.session():
            return self._is_in(self.engine)

    def _refuse_if_closed(self) -> None:
        if self._is_closed:
            raise SqlmineError("This result is closed.")

    def _verify(self) -> None:
        self._refuse_if_closed()
        if not self._is_readable:
            raise SqlmineError(
                f"The result {self._published.name!r} has been replaced or dropped since this handle was made. "
                "Use the later run's result, or `load` it again."
            )

    # Closing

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


class TableAsFrame:
    """An attribute that fetches the table of its own name, as in `result.rules`."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._key = name

    def __get__(self, handle: Handle | None, owner: type) -> pd.DataFrame:
        return self if handle is None else handle.table(self._key)  # type: ignore[return-value]
