"""Where the table is among a file's rows: its title lines, its header, its blank rows and its totals."""

from __future__ import annotations

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING

from sqlmine.engines.queries import Node, Query, all_of, column, inline, named, query, sql
from sqlmine.engines.types import Column
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.sources.columns import Needs

if TYPE_CHECKING:
    from sqlmine.sources.files.file import File

#: How many rows are looked at to find the header.
HEAD_ROWS = 100
_HINT = " If the file was misread, pass `delimiter`, `header` or `skip`."
_TOTAL = r"(?i)(grand )?totals?:?|sum:?"
_TAIL_BYTES = 1 << 20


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
        if width == 1 and file.delimiter is None and (mark := re.search(r"[,;\t|]", rows[first][0])):
            raise SqlmineError(
                f"The file's lines do not split evenly at {mark[0]!r}. Look for a stray quotation mark, "
                "or pass `delimiter`, or `shape='ragged'` if it has one basket a line."
            )
        above = sum(map(bool, filled[:first]))
        if file.header is False:
            return cls([f"column{position + 1}" for position in range(width)], first, above)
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
                "or `shape='ragged'` if it has one basket a line."
            )


def cut_totals(copy: Path, delimiter: str) -> bool:
    """Remove the last row of our copy if it is a word such as Total, then numbers, and one is its column's sum."""
    with copy.open("r+b") as file:
        start = file.seek(max(copy.stat().st_size - _TAIL_BYTES, 0))
        above, _, last = file.read().rstrip(f"\n {delimiter}".encode()).rpartition(b"\n")
        cells = next(
            csv.reader([last.decode(errors="replace")], delimiter=delimiter, skipinitialspace=True), []
        )
        filled = {place: cell.strip() for place, cell in enumerate(cells) if cell.strip()}
        if not re.fullmatch(_TOTAL, filled.pop(min(filled, default=0), "")):
            return False
        with copy.open(encoding="utf-8", newline="") as text:
            is_total = _adds_up(csv.reader(text, delimiter=delimiter, skipinitialspace=True), filled)
        if is_total:
            file.truncate(start + len(above) + 1)
    return is_total


def _adds_up(rows: Iterable[list[str]], totals: dict[int, str]) -> bool:
    """The rows end with the totals, which may be rounded. A column of one number proves nothing."""
    sums, terms = defaultdict[tuple[int, str], Decimal](Decimal), Counter[tuple[int, str]]()
    for row in rows:
        for place, mark in product(totals, ".,"):
            if row[place:] and (amount := _amount(row[place], mark)):
                sums[place, mark] += amount
                terms[place, mark] += 1
    return any(
        terms[place, mark] > 2
        and (total := _amount(totals[place], mark))
        and abs(whole - 2 * total) <= _error(total)
        for (place, mark), whole in sums.items()
    )


def _error(total: Decimal) -> Decimal:
    """Half of its last digit, or what adding floats may lose."""
    return max(Decimal("0.5").scaleb(int(total.as_tuple().exponent)), abs(total).scaleb(-9))


def _amount(cell: str, mark: str) -> Decimal | None:
    digits = re.sub(rf"[^-\w{mark}]", "", cell).replace(",", ".")
    return Decimal(digits) if re.fullmatch(r"-?\d{1,20}(\.\d{0,20})?", digits) else None


def _names(header: list[str]) -> list[str]:
    names = [name or f"column{position + 1}" for position, name in enumerate(header)]
    for name, times in Counter(name.lower() for name in names).items():
        if times > 1:
            raise SqlmineError(f"The file has {times} columns named {name!r}. Rename one of them.{_HINT}")
    return names


def tidy(
    workspace: Workspace, rows: Query, names: list[str], needs: Needs, missing: list[str]
) -> tuple[Query, int]:
    """Store the needed cells without their padding. Return them, and how many blank rows there were."""
    needed = needs.among([Column.parse(name, "TEXT") for name in names], _HINT)
    cells = {name: query("sources/files/trimmed", cell=column(name)).tree() for name in names}
    stored = workspace.store(
        query(
            "sources/files/tidy",
            rows=rows,
            cells=[named(unless_among(cells[each.name], missing), each.name) for each in needed],
            is_blank=all_of(sql("$cell IS NULL", cell=cell) for cell in cells.values()),
        )
    )
    (blank,) = workspace.fetch_row(inline("blank", "SELECT COUNT(*) FROM $t WHERE sqlmine_blank", t=stored))
    kept = inline("cells", "SELECT * EXCLUDE (sqlmine_blank) FROM $t WHERE NOT sqlmine_blank", t=stored)
    return kept, blank


def unless_among(cell: Node, missing: list[str]) -> Node:
    return (
        sql("CASE WHEN $cell NOT IN ($missing) THEN $cell END", cell=cell, missing=missing)
        if missing
        else cell
    )
