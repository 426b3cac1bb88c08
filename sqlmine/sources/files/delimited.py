"""Delimited text that holds a table. Every cell arrives as text."""

import csv
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice, takewhile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from sqlmine import arguments
from sqlmine.engines.queries import Query, query, union_all
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import QueryError, SqlmineError
from sqlmine.sources.columns import PADDING, find, names_among
from sqlmine.sources.files.file import File
from sqlmine.sources.files.layout import HEAD_ROWS, HINT, MARKS, Layout, is_even, lacks_a_name, tidy, words_of
from sqlmine.sources.files.totals import cut_totals
from sqlmine.sources.files.transcoding import Copy, plain_copy, write_rows
from sqlmine.sources.needs import Needs, Rows, untyped

#: In bytes.
LONGEST_LINE = 30_000_000


class Text(NamedTuple):
    """One file, and where its cells are."""

    copy: Copy
    delimiter: str
    layout: Layout


@contextmanager
def rows_of(path: Path, delimiter: str) -> Iterator[Any]:
    with path.open(encoding="utf-8", newline="") as text:
        yield csv.reader(text, delimiter=delimiter, skipinitialspace=delimiter != " ")


def read_table(workspace: Workspace, copies: list[Copy], needs: Needs) -> tuple[Rows, list[Text]]:
    """The needed columns of the files, which must all have the same ones."""
    texts = [_laid_out(workspace, copy, needs) for copy in copies]
    (first, _, layout), file = texts[0], copies[0].options
    for text in texts:
        if text.layout.names != layout.names:
            raise SqlmineError(f"{str(text.copy.original)!r} has other columns than {str(first.original)!r}.")
    check_categorical(texts[0])
    weight = first.sheet and first.sheet.weight
    chosen = needs.choose(layout.names, HINT, aside=arguments.names(weight))
    totals = sum(cut_totals(text.copy.path, text.delimiter) for text in texts if not weight)  # ARFF has none
    rows = union_all([_rows(text) for text in texts])
    cells, blank = tidy(workspace, rows, len(layout.names), chosen, arguments.names(file.missing))
    above = sum(text.layout.rows_above for text in texts)
    is_weighted = any(copy.sheet and copy.sheet.is_weighted for copy in copies)
    is_unused = is_weighted and weight not in names_among(
        untyped(layout.names), [*needs.with_a_role, *needs.exclude]
    )
    notes = [f"The file weighs its rows, but here each counts once. The weights are its column {weight!r}."]
    skipped = {"text above the header": above, "no values": blank, "totals": totals}
    return Rows(cells, skipped, notes * is_unused, chosen), texts


def check_categorical(text: Text) -> None:
    for name in arguments.names(text.copy.options.categorical):
        find(untyped(text.layout.names), name, HINT)


def _laid_out(workspace: Workspace, copy: Copy, needs: Needs) -> Text:
    path, file, skip = copy.path, copy.options, copy.options.skip or 0
    with path.open(encoding="utf-8") as text:
        lines = list(islice(text, skip, skip + HEAD_ROWS))
    head = [line for line in lines if line.strip()]
    words = list(words_of(head))
    if file.delimiter is None and is_even(words):
        _check_is_not_spaced(head)
    # Several spaces line the columns up, unless it takes empty cells between them to make the rows even.
    if file.delimiter == " " and (is_even(words) or not is_even(list(csv.reader(head, delimiter=" ")))):
        with path.open(encoding="utf-8") as text:
            rows = (
                ["", *row] if [row] == words[:1] and lacks_a_name(words) else row for row in words_of(text)
            )
            write_rows(rows, path := path.with_suffix(".csv"))
        return _laid_out(workspace, copy._replace(path=path, options=replace(file, delimiter=",")), needs)
    # Only this much is taken from the sniffer: it would also drop rows that it takes for comments or titles.
    title = _title_lines(lines, needs) if file.skip is None and file.header is not False else 0
    sniffed = query("sources/files/sniff_delimiter", path=str(path), skip=skip + title, longest=LONGEST_LINE)
    delimiter = file.delimiter or str(workspace.fetch_row(sniffed)[0])
    with rows_of(path, delimiter) as rows:
        layout = Layout.of(list(islice(rows, skip + HEAD_ROWS)), file)
    return Text(copy, delimiter, layout)


def _title_lines(lines: list[str], needs: Needs) -> int:
    """The sniffer takes a file for one column if it starts so. That holds only if the run names that column."""
    title = list(takewhile(lambda line: not re.search(MARKS, re.sub('"[^"]*"|, ', "", line)), lines))
    texts = [text for line in title if (text := line.strip().strip('"').lower())]
    names = {name.lower() for name in (*needs.with_a_role, *(needs.values or ()))}
    return len(title) if 2 * len(texts) <= len(lines) and names.isdisjoint(texts) else 0


def _check_is_not_spaced(head: list[str]) -> None:
    """Each line has as many words. That is chance if another separator comes before them, or parts all lines alike."""
    unquoted = (re.sub(r'"[^"]*"|(?<=\d),(?=\d)', "_", line).strip() for line in head)
    lines = [re.sub(f" *({MARKS}) *", r"\1", line) for line in unquoted]
    rows = [re.split(MARKS, line) for line in lines]
    has_more_words = len(lines[0].split()) > len(rows[0]) and all(" " in row[0] for row in rows[1:])
    if has_more_words and (not is_even(rows) or "  " in rows[-1][0]):
        other = re.search(MARKS, "".join(lines)) or re.search(MARKS, "".join(head))
        raise SqlmineError(
            "Every line of the file has as many words. If spaces separate its cells, pass "
            f"`delimiter=' '`; if not, pass `delimiter={other[0] if other else ','!r}`."
        )


def _rows(text: Text) -> Query:
    types = {f"c{position}": "TEXT" for position in range(len(text.layout.names))}
    form = {"types": types, "delimiter": text.delimiter, "skip": text.layout.start, "longest": LONGEST_LINE}
    return query("sources/files/read_table", path=str(text.copy.path), **form)


def first_of(texts: Sequence[Text], name: str, cells: Collection[str]) -> tuple[str, str]:
    """The first of some cells of a column, and where it is."""
    for copy, delimiter, layout in texts:
        position, line = layout.names.index(name), 1
        with rows_of(copy.path, delimiter) as rows:
            for number, row in enumerate(rows, 1):
                cell = "".join(row[position : position + 1]).strip(PADDING)
                if number > layout.start and cell in cells:
                    place = f"in row {number}" if copy.sheet else f"on line {line}"
                    return cell, place + f" of {str(copy.original)!r}" * (len(texts) > 1)
                line = rows.line_num + 1
    return min(cells), "in some row"


@contextmanager
def plain_copies(paths: list[Path], file: File) -> Iterator[list[Copy]]:
    """With any error in reading them explained."""
    # The limit is the whole program's, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
    with TemporaryDirectory(prefix="sqlmine_") as folder:
        try:
            yield [
                plain_copy(path, Path(folder, f"{position}.txt"), file) for position, path in enumerate(paths)
            ]
        except (QueryError, csv.Error, OSError) as error:
            raise _explained(error) from None


def open_quote(line: int) -> SqlmineError:
    return SqlmineError(f"Line {line} of the file has a quotation mark that does not end its cell.")


def _explained(error: Exception) -> SqlmineError:
    cause = error.cause if isinstance(error, QueryError) else str(error)
    if uneven := re.search(r"(?s)Line: (\d+).*Expected Number of Columns: (\d+) Found: (\d+)", cause):
        return SqlmineError(
            "Line {} of the file should have {} cells but has {}. Mend it, or pass `delimiter` or `skip`; "
            "for a file with one basket a line, pass `shape='ragged'`.".format(*uneven.groups())
        )
    if unclosed := re.search(r"(?s)Line: (\d+).*unterminated quote", cause):
        return open_quote(line=int(unclosed[1]))
    if isinstance(error, SqlmineError):
        return error
    return SqlmineError(f"Cannot read the file as delimited text: {cause}.")
