"""From whatever the user passed as the source to something that the engine can select from."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol, runtime_checkable

from duckdb import DuckDBPyRelation

from sqlmine.engines.expressions import any_of
from sqlmine.engines.names import looks_like_sql, users_query
from sqlmine.engines.queries import Relation, Sql, Table, query, select_all, sql
from sqlmine.engines.types import Column
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError, redact, suggest
from sqlmine.sources.columns import Needs, find
from sqlmine.sources.files.file import File
from sqlmine.sources.files.reader import paths_of, read_file


class Reading(NamedTuple):
    """What a run read: the source's description, its rows, and how many of them it skipped, by cause."""

    source: str
    rows: int
    skipped: dict[str, int]


@runtime_checkable
class PublishedTable(Protocol):
    def __sqlmine_table__(self, workspace: Workspace, needs: Needs) -> tuple[Table, str]:
        """The table where this workspace can read it, and its name."""


@dataclass(frozen=True)
class Source:
    """Rows that can be read more than once, with the columns that the run needs."""

    relation: Relation
    columns: list[Column]
    #: What `_run` records. Never a query's text, which may hold secrets.
    description: str
    #: Rows of a file that are not data, by cause.
    skipped: dict[str, int] = field(default_factory=dict)

    def column(self, name: str) -> Column:
        return find(self.columns, name)

    def count_rows(self, workspace: Workspace, skips: Mapping[str, Sql]) -> Reading:
        """A skipped row counts under the first cause that it meets."""
        tests = list(skips.values())
        counts = [
            sql("COUNT(*) FILTER (WHERE $test AND NOT $earlier)", test=test, earlier=any_of(tests[:position]))
            for position, test in enumerate(tests)
        ]
        asked = query("sources/count_rows", counts=counts, source=self.relation, is_skipped=any_of(tests))
        rows, *skipped, _ = workspace.fetch_row(asked)
        by_cause = self.skipped | dict(zip(skips, skipped, strict=True))
        return Reading(self.description, rows + sum(self.skipped.values()), by_cause)


def open_source(workspace: Workspace, source: object, needs: Needs, *, ragged: bool = False) -> Source:
    """A string is tried as a SELECT, then as a table or view, then as a file or glob."""

    def in_place(table: Table, name: str) -> Source:
        return Source(table, needs.among(workspace.describe(table)), name)

    if isinstance(source, Table):
        return in_place(source, source.name)
    if isinstance(source, PublishedTable):
        return in_place(*source.__sqlmine_table__(workspace, needs))
    if isinstance(source, str) and not ragged:
        if looks_like_sql(source) and not paths_of(File(source)):
            return _from_select(workspace, source, needs)
        if table := workspace.find(source):
            workspace.protect([table], select_all(table))
            return in_place(table, source)
        if not paths_of(File(source)):
            raise SqlmineError(
                f"There is no table, view or file named {source!r}.{_nearest(workspace, source)}"
            )
    if isinstance(source, str | os.PathLike | File):
        return _from_file(workspace, source if isinstance(source, File) else File(source), needs, ragged)
    if ragged:
        raise SqlmineError("`shape='ragged'` is for a text file with one basket a line.")
    return _from_memory(workspace, source, needs)


def _from_select(workspace: Workspace, text: str, needs: Needs) -> Source:
    rows = users_query(text, workspace.dialect)
    workspace.protect(query=select_all(rows))
    copy = _copy(workspace, rows, needs)
    return Source(copy, workspace.describe(copy), "a query")


def _from_file(workspace: Workspace, file: File, needs: Needs, ragged: bool) -> Source:
    skipped: dict[str, int] = {}

    def read(local: Workspace) -> Relation:
        relation, not_data = read_file(local, file, needs, ragged=ragged)
        skipped.update(not_data)
        return relation

    relation = workspace.bring(read)
    return Source(relation, workspace.describe(relation), redact(os.fspath(file.path)), skipped)


def _from_memory(workspace: Workspace, source: object, needs: Needs) -> Source:
    kind = type(source).__name__

    def read(local: Workspace) -> Table:
        if view := local.adopt(source):
            return _copy(local, view, needs)
        raise SqlmineError(
            f"A {kind} cannot be a source. Pass a table's name, a SELECT, a file's path or a DataFrame."
        )

    if view := workspace.adopt(source):
        workspace.protect(query=select_all(view))
        # The view does not show what a relation of another connection reads. One kind holds its rows already.
        if isinstance(source, DuckDBPyRelation) and source.type != "MATERIALIZED_RELATION":
            workspace.protect(query=source.sql_query())
    relation = _copy(workspace, view, needs) if view else workspace.bring(read)
    return Source(relation, workspace.describe(relation), f"a {kind}")


def _copy(workspace: Workspace, relation: Relation, needs: Needs) -> Table:
    """Run it once: a query or a stream may not give the same rows twice."""
    return workspace.store(needs.select(relation, workspace.describe(relation)))


def _nearest(workspace: Workspace, name: str) -> str:
    return "" if "." in name or os.sep in name else suggest(name, workspace.table_names())
