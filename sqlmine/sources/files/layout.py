"""Where the table is among a file's rows: its title lines, its header and its blank rows."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from sqlmine.engines.expressions import all_of, column, named
from sqlmine.engines.queries import Query, inline, select, sql
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.sources.columns import trimmed, unless_among
from sqlmine.sources.files.file import File
from sqlmine.sources.identifiers import filled_in
from sqlmine.sources.needs import Choice

#: How many rows are looked at to find the header.
HEAD_ROWS = 100
#: Those that need no option, and a pattern for any of them.
SEPARATORS = ",;\t|"
MARKS = f"[{SEPARATORS}]"
HINT = " If the file was misread, pass `delimiter`, `header` or `skip`."


@dataclass(frozen=True)
class Layout:
    names: list[str]
    #: How many rows come before the first row of data.
    start: int
    #: How many rows above the table hold some text.
    rows_above: int

    @classmethod
    def of(cls, head: list[list[str]], file: File) -> Layout:
        rows = [[cell.strip() for cell in row] for row in head]
        filled = [sum(map(bool, row)) for row in rows]
        skip = file.skip or 0
        if not any(filled[skip:]):
            raise SqlmineError("The file is empty.")
        # A title fills at most half of the table's width. Without a header, such a row may be data.
        least = max(filled) // 2 if file.skip is None and file.header is not False else 0
        first = next(position for position in range(skip, len(rows)) if filled[position] > least)
        width = max(position + 1 for row in rows[first:] for position, cell in enumerate(row) if cell)
        if width == 1 and file.delimiter is None and (mark := re.search(MARKS, rows[first][0])):
            raise SqlmineError(
                f"The file's lines do not split evenly at {mark[0]!r}. Look for a stray quotation mark, "
                "or pass `delimiter`, or `shape='ragged'` if it has one basket a line."
            )
        above = sum(map(bool, filled[:first]))
        if file.header is False:
            return cls(filled_in([""] * width), first, above)
        if file.header is None:
            _check_is_header(rows[first], rows[first + 1 :])
        return cls(_names(rows[first][:width]), first + 1, above)


def _check_is_header(names: list[str], rows: list[list[str]]) -> None:
    for position, name in enumerate(names):
        recurs = any(row[position : position + 1] == [name] for row in rows if row != names)
        if name and (recurs or re.fullmatch(r"[-+]?[\d.,]*\d", name)):
            raise SqlmineError(
                f"The file's first row holds {name!r}, which looks like a value and not a column's name. "
                "Pass `header=False` if it has no header, `header=True` if it has, "
                "`shape='ragged'` if it has one basket a line, or `delimiter` if the row was split wrongly."
            )


def _names(header: list[str]) -> list[str]:
    names = filled_in(header)
    for name, times in Counter(names).items():
        if times > 1:
            raise SqlmineError(f"The file has {times} columns named {name!r}. Rename one of them.{HINT}")
    return names


def words_of(lines: Iterable[str]) -> Iterator[list[str]]:
    """Cells between runs of spaces and tabs."""
    return csv.reader(
        (line.expandtabs(1).strip() + "\n" for line in lines), delimiter=" ", skipinitialspace=True
    )


def lacks_a_name(rows: list[list[str]]) -> bool:
    """R leaves the name of its row numbers out of the header."""
    header, *others = rows or [[]]
    numbers = {row[0] for row in others if len(row) == len(header) + 1 and row[0].isdecimal()}
    return 0 < len(numbers) == len(others)


def is_even(rows: list[list[str]]) -> bool:
    """Whether there are rows below the first, and all have one width above 1."""
    widths = {len(row) for row in rows}
    return lacks_a_name(rows) or (len(rows) > 1 and len(widths) == 1 and widths != {1})


def tidy(
    workspace: Workspace, rows: Query, width: int, chosen: Sequence[Choice], missing: list[str]
) -> tuple[Query, int]:
    """Store the needed cells of the columns c0, c1, ... without their padding. Return them, and the blank rows."""
    cells = [trimmed(column(f"c{position}")) for position in range(width)]
    kept_cells = [named(unless_among(cells[each.position], missing), each.name) for each in chosen]
    is_blank = all_of(sql("$cell IS NULL", cell=cell) for cell in cells)
    stored = workspace.store(select("tidy", [*kept_cells, named(is_blank, "sqlmine_blank")], rows))
    (blank,) = workspace.fetch_row(inline("blank", "SELECT COUNT(*) FROM $t WHERE sqlmine_blank", t=stored))
    kept = inline("cells", "SELECT * EXCLUDE (sqlmine_blank) FROM $t WHERE NOT sqlmine_blank", t=stored)
    return kept, blank
