"""From whatever the user passed as the source to something that the engine can select from."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, field

from duckdb import DuckDBPyRelation

from sqlmine.engines.base import Engine
from sqlmine.engines.names import looks_like_sql, split_name, users_query
from sqlmine.engines.publishing import WHOLE
from sqlmine.engines.queries import (
    Node,
    Query,
    Table,
    any_of,
    as_query,
    columns,
    inline,
    query,
    select_all,
    sql,
)
from sqlmine.engines.types import Column
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError, redact, suggest
from sqlmine.results.output import Output
from sqlmine.sources.columns import Needs, find
from sqlmine.sources.files.file import File
from sqlmine.sources.files.reader import read_file


@dataclass(frozen=True)
class Source:
    """Rows that can be read more than once, with the columns that the run needs."""

    relation: Table | Query
    columns: list[Column]
    #: What `_run` records. Never a query's text, which may hold secrets.
    description: str
    #: Rows of a file that are not data, by cause.
    skipped: dict[str, int] = field(default_factory=dict)

    def column(self, name: str) -> Column:
        return find(self.columns, name)

    def count_rows(self, workspace: Workspace, skips: Mapping[str, Node]) -> tuple[int, dict[str, int]]:
        """How many rows there are, and how many are skipped, each for the first cause that it meets."""
        tests = list(skips.values())
        counts = [
            sql("COUNT(*) FILTER (WHERE $test AND NOT $earlier)", test=test, earlier=any_of(tests[:position]))
            for position, test in enumerate(tests)
        ]
        asked = query("sources/count_rows", counts=counts, source=self.relation, is_skipped=any_of(tests))
        rows, *skipped, _ = workspace.fetch_row(asked)
        return rows + sum(self.skipped.values()), self.skipped | dict(zip(skips, skipped, strict=True))


def open_source(workspace: Workspace, source: object, needs: Needs, *, ragged: bool = False) -> Source:
    """A string is tried as a SELECT, then as a table or view, then as a file or glob."""
    if isinstance(source, Output):
        return _from_output(workspace, source, needs)
    if isinstance(source, str) and not ragged:
        if looks_like_sql(source) and not File(source).paths():
            return _from_select(workspace, source, needs)
        if table := workspace.engine.find(split_name(source)):
            workspace.protect([table], select_all(table))
            return Source(table, needs.among(workspace.describe(table)), source)
        if not File(source).paths():
            raise SqlmineError(
                f"There is no table, view or file named {source!r}.{_nearest(workspace, source)}"
            )
    if isinstance(source, str | os.PathLike | File):
        return _from_file(workspace, source if isinstance(source, File) else File(source), needs, ragged)
    if ragged:
        raise SqlmineError("`shape='ragged'` is for a text file with one basket a line.")
    return _from_memory(workspace, source, needs)


def _from_output(workspace: Workspace, output: Output, needs: Needs) -> Source:
    output.lend_to(workspace)
    table = output.stored(WHOLE)
    if not output.is_in(workspace.engine):
        with output.reading():
            table = workspace.copy_from(output.engine, _needed(output.engine, table, needs))
    return Source(table, needs.among(workspace.describe(table)), output.stored(WHOLE).name)


def _from_select(workspace: Workspace, text: str, needs: Needs) -> Source:
    rows = as_query("source", users_query(text, workspace.engine.dialect))
    workspace.protect(query=select_all(rows))
    copy = _copy(workspace, rows, needs)
    return Source(copy, workspace.describe(copy), "a query")


def _from_file(workspace: Workspace, file: File, needs: Needs, ragged: bool) -> Source:
    skipped: dict[str, int] = {}

    def read(local: Workspace) -> Table | Query:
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


def _copy(workspace: Workspace, relation: Table | Query, needs: Needs) -> Table:
    """Run it once: a query or a stream may not give the same rows twice."""
    return workspace.store(_needed(workspace.engine, relation, needs))


def _needed(engine: Engine, relation: Table | Query, needs: Needs) -> Query:
    needed = columns(each.name for each in needs.among(engine.describe(select_all(relation, "describe"))))
    return inline("source", "SELECT $needed FROM $source AS s", needed=needed, source=relation)


def _nearest(workspace: Workspace, name: str) -> str:
    if "." in name or os.sep in name:
        return ""
    engine = workspace.engine
    return suggest(name, (entry.table.name for entry in engine.entries(engine.namespace([]))))
