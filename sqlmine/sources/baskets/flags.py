"""One-hot columns: what marks an item as present."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlmine.engines.expressions import any_of, case, column
from sqlmine.engines.queries import Sql, inline, sql
from sqlmine.engines.types import Column, Kind
from sqlmine.engines.workspace import Workspace
from sqlmine.sources.columns import as_text, comparable
from sqlmine.sources.needs import LISTED
from sqlmine.sources.source import Source
from sqlmine.sources.strays import MISSING

_YES, _NO = ("yes", "y", "true", "t", "1", "1.0"), ("no", "n", "false", "f", "0", "0.0", "", "-", *MISSING)
# It is a flag only if the user says that the columns are.
_CROSS = "x"


class OtherCell(NamedTuple):
    column: str
    #: To go in a sentence.
    example: str = ""


def is_present(cell: Column) -> Sql:
    if cell.kind is Kind.BOOLEAN:
        return column(cell.name)
    if cell.kind.is_number:
        return sql("$quantity > 0", quantity=comparable(cell))
    return sql("$word IN ($yes)", word=_word(cell), yes=(*_YES, _CROSS))


def is_no_flag(cell: Column, *, is_said: bool = True) -> Sql:
    """For a column of text."""
    flags = (*_YES, *_NO, _CROSS) if is_said else (*_YES, *_NO)
    return sql("$word NOT IN ($flags)", word=_word(cell), flags=flags)


def _word(cell: Column) -> Sql:
    return sql("LOWER(TRIM($text))", text=as_text(cell))


def first_other_cell(
    workspace: Workspace, source: Source, cells: Sequence[Column], *, is_said: bool
) -> OtherCell | None:
    """One that is no flag. If the shape is said to be one-hot, any number is one."""
    tests = {}
    for each in cells:
        if each.kind.is_number and not is_said:
            tests[each] = sql("$number NOT IN (0, 1)", number=comparable(each))
        elif each.kind is Kind.TEXT or each.is_untyped:
            tests[each] = is_no_flag(each, is_said=is_said)
        elif not (each.kind.is_number or each.kind is Kind.BOOLEAN or each.name == LISTED):
            return OtherCell(each.name)
    asked = inline(
        "other_cell",
        "SELECT $name, $text FROM $rows AS s WHERE $is_other LIMIT 1",
        name=case((test, each.name) for each, test in tests.items()),
        text=case((test, as_text(each)) for each, test in tests.items()),
        rows=source.relation,
        is_other=any_of(tests.values()),
    )
    found = workspace.fetch(asked) if tests else []
    return next((OtherCell(name, f", such as {text!r}") for name, text in found), None)
