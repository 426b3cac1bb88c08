"""Give a file's text cells their types. Every cell is looked at, and nothing ambiguous is guessed."""

import re
from collections.abc import Collection
from typing import NamedTuple

from sqlmine import arguments
from sqlmine.engines.expressions import array, cast, column, named
from sqlmine.engines.queries import Query, Relation, Sql, Table, inline, query, select, sql
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.sources.columns import Needs, find, names_among
from sqlmine.sources.files.file import File

#: What stands for a missing value among numbers, dates or truth values. Among labels it is a label.
MISSING = ["?", "na", "n/a", "nan", "null", "#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?"]
_DAYS = ["%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y", "%d.%m.%y"]
_DAYS += ["%d/%m/%y", "%m/%d/%y", "%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%d-%b-%y", "%b %d, %Y", "%B %d, %Y"]
_TIMES = [" %H:%M:%S", " %H:%M", " %H:%M:%S.%f", " %I:%M %p", " %I:%M:%S %p", "T%H:%M:%S", "T%H:%M:%S.%f"]


class _Spelling(NamedTuple):
    """Which readings fit every cell of a column."""

    plain_integers: bool = False
    integers: bool = False
    with_point: bool = False
    with_comma: bool = False
    truths: bool = False
    maybe_dates: bool = False
    comma_example: str | None = None
    #: Of the cells that are not missing: how many there are, how many are no number, and the least of those.
    cells: int = 0
    strays: int = 0
    stray_example: str | None = None
    different_numbers: int = 0

    @property
    def is_nearly_numbers(self) -> bool:
        """Many numbers and a few other cells, or some numbers and one word, such as a unit; not 1, 2 and 3+."""
        if self.different_numbers > 20:
            return 0 < self.strays <= max(2, self.cells / 20)
        has_one_word = self.strays == 1 and not re.search(r"\d", self.stray_example or "")
        return has_one_word and self.different_numbers >= 8


def typed_cells(
    workspace: Workspace, cells: Query, needs: Needs, file: File, texts: Collection[str]
) -> Query:
    """`texts` names columns that the file itself declares to be labels."""
    available = workspace.describe(cells)
    keys, labels = ({find(available, name).name for name in names} for names in (needs.keys, needs.labels))
    keys |= names_among(available, [*texts, *arguments.names(file.categorical), *needs.categorical])
    if needs.passes_on:
        used = {find(available, name).name for name in (*(needs.values or ()), *needs.extras)}
        labels |= {each.name for each in available} - keys - used
    open_names = [each.name for each in available if each.name in labels or each.name not in keys]
    pairs = [sql("{'name': $name, 'cell': $cell}", name=name, cell=column(name)) for name in open_names]
    unpivoted = inline(
        "cells", "SELECT UNNEST($pairs, recursive := TRUE) FROM $cells AS c", pairs=array(pairs), cells=cells
    )
    spellings = _spellings(workspace, unpivoted) if pairs else {}
    decimal = file.decimal or _decimal_mark([each for name, each in spellings.items() if name not in labels])

    def value(name: str) -> Sql:
        spelling = spellings.get(name, _Spelling())
        if spelling.plain_integers:
            return cast(column(name), "BIGINT")
        if name in labels or name in keys:
            return column(name)
        known = sql(
            "CASE WHEN LOWER($cell) NOT IN ($missing) THEN $cell END", cell=column(name), missing=MISSING
        )
        if spelling.integers or spelling.truths:
            return cast(known, "BOOLEAN" if spelling.truths else "BIGINT")
        if spelling.with_point or spelling.with_comma:
            return _number(name, known, spelling, decimal)
        if needs.wants_numbers and spelling.is_nearly_numbers:
            raise SqlmineError(
                f"The column {name!r} holds numbers, but also {spelling.stray_example!r}. Delete its line if that is "
                f"a row of units, or mend the cell, or pass `missing={spelling.stray_example!r}`. "
                f"If they are all labels, pass `categorical={name!r}`."
            )
        return (spelling.maybe_dates and _date(workspace, cells, name, known, file.date_format)) or column(
            name
        )

    values = [named(value(each.name), each.name) for each in available]
    return select("typed", values, cells)


def typed_lists(workspace: Workspace, baskets: Table) -> Relation:
    """The baskets of a ragged file, as lists of integers if that changes no item."""
    items = inline("cells", "SELECT 'items' AS name, UNNEST(items) AS cell FROM $baskets", baskets=baskets)
    if _spellings(workspace, items).get("items", _Spelling()).plain_integers:
        return inline("typed", "SELECT CAST(items AS BIGINT[]) AS items FROM $baskets", baskets=baskets)
    return baskets


def _spellings(workspace: Workspace, cells: Query) -> dict[str, _Spelling]:
    point, comma = _number_pattern(mark=".", thousands=","), _number_pattern(mark=",", thousands=".")
    asked = query("sources/files/spellings", cells=cells, missing=MISSING, point=point, comma=comma)
    return {name: _Spelling(*readings) for name, *readings in workspace.fetch(asked)}


def _number_pattern(mark: str, thousands: str) -> str:
    # A leading zero or more digits than a double holds make a code, such as a postcode, and not a number.
    whole = rf"(0|[1-9]\d{{0,14}}|[1-9]\d{{0,2}}([{thousands} '\x{{A0}}\x{{202F}}]\d{{3}})+)"
    return rf"[-+]?({whole}([{mark}]\d*)?|[{mark}]\d+)([eE][-+]?\d+)?|(?i:[-+]?inf(inity)?)"


def _decimal_mark(spellings: list[_Spelling]) -> str | None:
    """The mark that the file's unmistakable columns use, if they agree."""
    marks = {
        "." if each.with_point else ","
        for each in spellings
        if bool(each.with_point) != bool(each.with_comma)
    }
    return marks.pop() if len(marks) == 1 else None


def _number(name: str, known: Sql, spelling: _Spelling, decimal: str | None) -> Sql:
    fits_both = spelling.with_point and spelling.with_comma
    if fits_both and decimal is None and spelling.comma_example:
        raise SqlmineError(
            f"In the column {name!r}, the comma in {spelling.comma_example!r} may mark decimals or thousands. "
            "Pass `decimal=','` or `decimal='.'`."
        )
    mark = (decimal or ".") if fits_both else "." if spelling.with_point else ","
    digits = sql("REGEXP_REPLACE($known, $others, '', 'g')", known=known, others=rf"[^-+\w{mark}]")
    return cast(sql("REPLACE($digits, ',', '.')", digits=digits), "DOUBLE")


def _date(workspace: Workspace, cells: Query, name: str, known: Sql, date_format: str | None) -> Sql | None:
    def parsed(text: Sql, day: str) -> Sql:
        formats = array([day] if date_format else [day, *(day + time for time in _TIMES)])
        return sql("TRY_STRPTIME($text, $formats)", text=text, formats=formats)

    days = [date_format] if date_format else _DAYS
    # %Y also takes two digits, as a year of the first century.
    tests = [
        sql("BOOL_AND(COALESCE(YEAR($date) > 999, FALSE))", date=parsed(column("cell"), day)) for day in days
    ]
    example, has_times, *fits = workspace.fetch_row(
        query("sources/files/date_formats", cells=cells, value=known, tests=tests)
    )
    fitting = [day for day, fit in zip(days, fits, strict=True) if fit]
    if len(fitting) > 1 and any("%m" in day for day in fitting):
        raise SqlmineError(
            f"In the column {name!r}, dates such as {example!r} can be read in two ways. "
            f"Pass `date_format={fitting[0]!r}` or `date_format={fitting[1]!r}`."
        )
    if not fitting:
        return None
    is_timed = has_times or re.search("%-?[HIXc]", date_format or "")
    return cast(parsed(known, fitting[0]), "TIMESTAMP" if is_timed else "DATE")
