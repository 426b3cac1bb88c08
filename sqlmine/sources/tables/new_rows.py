"""Rows that a stored model or bins are applied to, whose columns may have other types than before."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from sqlmine.engines.expressions import cast, column, named
from sqlmine.engines.queries import Sql, inline, select, sql
from sqlmine.engines.types import Column, Kind
from sqlmine.engines.workspace import Workspace
from sqlmine.sources.conforming import Known, is_comparable, needs_a_look_up, read_as
from sqlmine.sources.needs import Needs
from sqlmine.sources.source import Source, open_source
from sqlmine.sources.strays import MISSING


class NewRows(NamedTuple):
    source: Source
    #: The expression for each of the old columns, by its old name.
    values: dict[str, Sql]


def open_for(
    workspace: Workspace,
    source: object,
    needed: Sequence[Known],
    others: Literal["none", "as written", "typed"] = "none",
) -> NewRows:
    """A file's cells stay text wherever the model expects text. `others` says how the other columns are wanted."""
    texts = [old.name for old, *_ in needed if old.kind is Kind.TEXT]
    values = None if others == "typed" else [old.name for old, *_ in needed if old.kind is not Kind.TEXT]
    amounts = [old.name for old, *_ in needed if old.kind.is_number]
    needs = Needs(
        keys=texts, values=values, amounts=amounts, passes_on=others == "as written", wants_numbers=True
    )
    opened = open_source(workspace, source, needs)

    read, looked_up = {}, list[Sql]()
    for known in needed:
        old, new = known.column, opened.column(known.column.name)
        if not is_comparable(old, new) and _is_empty(workspace, opened, new):
            read[old.name] = cast(None, old.type)  # a column with no values has no type to speak of
        elif needs_a_look_up(old, new):  # stored, or it would be repeated in every condition
            read[old.name] = column(name := f"sqlmine_value_{len(looked_up)}")
            looked_up.append(named(read_as(known, new), name))
        else:
            read[old.name] = read_as(known, new)
    if looked_up:
        opened = replace(
            opened, relation=workspace.store(select("convert", [sql("*"), *looked_up], opened.relation))
        )
    return NewRows(opened, read)


def _is_empty(workspace: Workspace, source: Source, of: Column) -> bool:
    asked = "SELECT 1 FROM $rows AS r WHERE LOWER(CAST($value AS TEXT)) NOT IN ($missing) LIMIT 1"
    return not workspace.fetch(
        inline("is_empty", asked, rows=source.relation, value=column(of.name), missing=MISSING)
    )
