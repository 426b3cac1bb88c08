"""One-hot columns: what marks an item as present, and which columns beside them only number the rows."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlmine.engines.expressions import any_of, case, column
from sqlmine.engines.queries import Sql, inline, select, sql
from sqlmine.engines.types import Column, Kind
from sqlmine.engines.workspace import Workspace
from sqlmine.sources.columns import as_text, comparable
from sqlmine.sources.identifiers import KEY_NAME, SHORTEST_SERIAL
from sqlmine.sources.needs import LISTED
from sqlmine.sources.source import Source
from sqlmine.sources.strays import MISSING

_YES = ("yes", "y", "true", "t", "1", "1.0", "x")
_NO = ("no", "n", "false", "f", "0", "0.0", "", "-", *MISSING)
# So many different texts, or numbers in a run, are no flags or quantities.
_SHORTEST_RUN = 8


class OtherCell(NamedTuple):
    column: str
    #: To go in a sentence.
    example: str = ""


def is_present(cell: Column) -> Sql:
    if cell.kind is Kind.BOOLEAN:
        return column(cell.name)
    if cell.kind.is_number:
        return sql("$quantity > 0", quantity=comparable(cell))
    return sql("$word IN ($yes)", word=_word(cell), yes=_YES)


def _word(cell: Column) -> Sql:
    return sql("LOWER(TRIM($text))", text=as_text(cell))


def first_other_cell(
    workspace: Workspace, source: Source, cells: Sequence[Column], *, may_be_quantities: bool
) -> OtherCell | None:
    """One that is no flag."""
    tests = {}
    for each in cells:
        if each.kind.is_number and not may_be_quantities:
            tests[each] = sql("$number NOT IN (0, 1)", number=comparable(each))
        elif each.kind is Kind.TEXT or each.is_untyped:
            tests[each] = sql("$word NOT IN ($flags)", word=_word(each), flags=(*_YES, *_NO))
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


def row_numbers(workspace: Workspace, source: Source, cells: Sequence[Column]) -> list[Column]:
    """A column that stands first or is named like a key, and has another value in each row."""
    suspects = [each for each in cells if each is cells[0] or KEY_NAME.search(each.name)]
    return [
        each
        for each in suspects
        if (each.kind.is_number or each.kind is Kind.TEXT) and _numbers_rows(workspace, source, each)
    ]


def _numbers_rows(workspace: Workspace, source: Source, of: Column) -> bool:
    value = comparable(of)
    ends = [sql(end, x=value) for end in ("COUNT(DISTINCT $x)", "MIN($x)", "MAX($x)")]
    rows, size, low, high = workspace.fetch_row(
        select("row_numbers", [sql("COUNT(*)"), *ends], source.relation)
    )
    if size < rows or not rows or {str(low).lower(), str(high).lower()} <= {*_YES, *_NO}:
        return False
    is_whole = of.kind is Kind.INTEGER
    is_a_run = of.kind is Kind.TEXT or (of.kind.is_number and high - low + 1 == size)
    return (
        bool(KEY_NAME.search(of.name))
        or (is_a_run and size >= _SHORTEST_RUN)
        or (is_whole and size >= SHORTEST_SERIAL)
    )
