"""Baskets that are packed as text, as lists."""

from dataclasses import replace

from sqlmine.engines.expressions import array, column, columns, named
from sqlmine.engines.queries import Sql, inline, select, sql
from sqlmine.engines.types import Column, Kind
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.sources.baskets.telling import Shape
from sqlmine.sources.columns import PADDING, as_text, trimmed, unless_among
from sqlmine.sources.needs import LISTED
from sqlmine.sources.source import Source

# As Python, JSON and PostgreSQL print a list. '[new] tea, [old] jam' is none.
_PRINTED = r"""^(\[['"].*['"]\]|\(['"].*['"],?\)|\[[^\]]*\]|\{[^}]*\})$"""


def split_cells(
    workspace: Workspace, source: Source, cells: list[Column], split: str, carried: list[Column]
) -> tuple[Source, Shape]:
    """The lists are stored, since they are read three times."""
    if cells[1:] or cells[0].kind is Kind.LIST:
        slots = array(map(as_text, cells)) if cells[1:] else column(cells[0].name)
        text = sql("ARRAY_TO_STRING($slots, $split)", slots=slots, split=split)
    else:
        text = as_text(cells[0])
    _refuse_printed_lists(workspace, source, text)
    item = unless_among(trimmed(sql("x"), f"{PADDING}\r\n"), source.missing)
    items = sql(
        "LIST_TRANSFORM(STRING_SPLIT($text, $split), lambda x: $item)", text=text, split=split, item=item
    )
    outputs = [*columns(dict.fromkeys(each.name for each in carried)), named(items, LISTED)]
    lists = workspace.store(select("split", outputs, source.relation))
    described = workspace.describe(lists)
    return replace(source, relation=lists, columns=described), Shape("list", described[-1:])


def _refuse_printed_lists(workspace: Workspace, source: Source, text: Sql) -> None:
    template = "SELECT $text FROM $rows AS s WHERE REGEXP_MATCHES($text, $printed) LIMIT 1"
    asked = inline("printed_lists", template, text=text, rows=source.relation, printed=_PRINTED)
    for (printed,) in workspace.fetch(asked):
        raise SqlmineError(
            f"{printed[:60]!r} is a list as a program prints it, and `split` would leave its brackets in the items. "
            "Take the brackets and quotes out in a SELECT, or make real lists, such as with ast.literal_eval."
        )
