"""From whatever the user passed as the source to something that the engine can select from."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol, runtime_checkable

from duckdb import DuckDBPyRelation

from sqlmine.engines.expressions import any_of, cast, column, named
from sqlmine.engines.names import looks_like_sql, users_query
from sqlmine.engines.queries import Relation, Sql, Table, query, select, select_all, sql
from sqlmine.engines.types import Column
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError, redact, suggest
from sqlmine.sources.columns import find
from sqlmine.sources.files.file import File
from sqlmine.sources.files.reader import is_on_disk, read_file
from sqlmine.sources.memory.reader import read_object
from sqlmine.sources.needs import Needs, Rows


class Reading(NamedTuple):
    """What a run read: the source's description, its rows, how many it skipped by cause, and what to tell the user."""

    source: str
    rows: int
    skipped: dict[str, int]
    notes: Sequence[str] = ()

    def with_notes(self, *notes: str) -> Reading:
        return self._replace(notes=[*self.notes, *notes])


@runtime_checkable
class PublishedTable(Protocol):
    def __sqlmine_table__(self, workspace: Workspace, needs: Needs) -> tuple[Table, str]:
        """The table where this workspace can read it, and its name."""


@dataclass(frozen=True, kw_only=True)
class Source(Rows):
    columns: list[Column]
    #: What `_run` records. Never a query's text, which may hold secrets.
    description: str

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
        by_cause = {**self.skipped, **dict(zip(skips, skipped, strict=True))}
        return Reading(self.description, rows + sum(self.skipped.values()), by_cause, self.notes)


def open_source(workspace: Workspace, source: object, needs: Needs) -> Source:
    """A string is tried as a SELECT, then as a table or view, then as a file, glob or folder."""

    def in_place(table: Table, name: str) -> Source:
        return Source(table, columns=needs.among(workspace.describe(table)), description=name)

    if isinstance(source, Table):
        return in_place(source, source.name)
    if isinstance(source, PublishedTable):
        return in_place(*source.__sqlmine_table__(workspace, needs))
    if isinstance(source, str):
        if looks_like_sql(source) and not is_on_disk(source):
            rows = users_query(source, workspace.dialect)
            workspace.protect(query=select_all(rows))
            return _copied(workspace, rows, needs, "a query")
        if table := workspace.find(source):
            workspace.protect([table], select_all(table))
            return in_place(table, source)
        if not is_on_disk(source):
            raise SqlmineError(
                f"There is no table, view or file named {source!r}.{_nearest(workspace, source)}"
            )
    if isinstance(source, str | os.PathLike | File):
        file = source if isinstance(source, File) else File(source)
        return _brought(
            workspace, lambda reader: read_file(reader, file, needs), needs, redact(os.fspath(file.path))
        )
    return _from_memory(workspace, source, needs)


def _from_memory(workspace: Workspace, source: object, needs: Needs) -> Source:
    description = f"a {type(source).__name__}"
    # A view does not show what a relation of another connection reads. One kind holds its rows already.
    if (
        workspace.dialect == "duckdb"
        and isinstance(source, DuckDBPyRelation)
        and source.type != "MATERIALIZED_RELATION"
    ):
        workspace.protect(query=source.sql_query())
    if view := workspace.adopt(source):
        workspace.protect(query=select_all(view))
        return _copied(workspace, view, needs, description)
    return _brought(workspace, lambda reader: read_object(reader, source, needs), needs, description)


def _copied(workspace: Workspace, relation: Relation, needs: Needs, description: str) -> Source:
    """Run it once: a query may not give the same rows twice."""
    copy = workspace.store(needs.select(relation, workspace.describe(relation)))
    return Source(copy, columns=workspace.describe(copy), description=description)


def _brought(
    workspace: Workspace, read: Callable[[Workspace], Rows], needs: Needs, description: str
) -> Source:
    with workspace.reader() as reader:
        rows = read(reader)
        spelt = _with_spelt_durations(reader, rows.relation, needs, as_text=reader is not workspace)
        rows = replace(rows, relation=workspace.bring(reader, spelt))
    return Source(**vars(rows), columns=workspace.describe(rows.relation), description=description)


def _with_spelt_durations(reader: Workspace, rows: Relation, needs: Needs, *, as_text: bool) -> Relation:
    """One that is a label reads '1 day', and not '24:00:00' or however another engine would write it."""
    columns = reader.describe(rows)
    labels = {each.name for each in columns if each.is_duration} - needs.quantities(columns)

    def spelt(name: str) -> Sql:
        duration = sql("NORMALIZED_INTERVAL($x)", x=column(name))
        return named(cast(duration, "TEXT") if as_text else duration, name)

    outputs = (spelt(each.name) if each.name in labels else column(each.name) for each in columns)
    return select("source", outputs, rows) if labels else rows


def _nearest(workspace: Workspace, name: str) -> str:
    return "" if "." in name or os.sep in name else suggest(name, workspace.table_names())
