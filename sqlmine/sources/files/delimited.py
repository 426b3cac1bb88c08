"""Delimited text: a table with a header, or one basket a line. Every cell arrives as text."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlmine import arguments
from sqlmine.engines.expressions import array
from sqlmine.engines.queries import Query, Table, query, sql, union_all
from sqlmine.engines.types import Column
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import QueryError, SqlmineError, listing
from sqlmine.sources.columns import Needs, find
from sqlmine.sources.files.file import File
from sqlmine.sources.files.layout import HEAD_ROWS, Layout, tidy, unless_among
from sqlmine.sources.files.totals import cut_totals
from sqlmine.sources.files.transcoding import Copy, plain_copy

_DELIMITERS = ",;\t|"


def read_table(workspace: Workspace, copies: list[Copy], needs: Needs) -> tuple[Query, dict[str, int]]:
    """The needed columns of the files, which must all have the same ones."""
    parts: list[Query] = []
    names: list[str] = []
    above = totals = 0
    for original, path, file, _ in copies:
        delimiter = file.delimiter or _sniff_delimiter(workspace, path, file.skip or 0)
        with path.open(encoding="utf-8", newline="") as text:
            reader = csv.reader(text, delimiter=delimiter, skipinitialspace=delimiter != " ")
            layout = Layout.of(list(islice(reader, (file.skip or 0) + HEAD_ROWS)), file)
        if names and layout.names != names:
            raise SqlmineError(f"{str(original)!r} has other columns than {str(copies[0].original)!r}.")
        names, above = layout.names, above + layout.rows_above
        totals += cut_totals(path, delimiter)
        form = {"types": dict.fromkeys(names, "TEXT"), "delimiter": delimiter, "skip": layout.start}
        parts.append(query("sources/files/read_table", path=str(path), **form))
    for name in arguments.names(copies[0].options.categorical):
        find([Column.parse(each, "TEXT") for each in names], name)
    cells, blank = tidy(workspace, union_all(parts), names, needs, arguments.names(copies[0].options.missing))
    return cells, {"text above the header": above, "no values": blank, "totals": totals}


def read_baskets(workspace: Workspace, copies: list[Copy]) -> Table:
    """A list of items for each line."""
    file = copies[0].options
    skip = (file.skip or 0) + bool(file.header)
    with copies[0].path.open(encoding="utf-8") as text:
        head = "".join(islice(text, skip, skip + 10_000))
    hint = re.match(r"sep=(.)\n", head)  # Excel's way to name the delimiter
    delimiter, skip = file.delimiter or (hint[1] if hint else _basket_delimiter(head)), skip + bool(hint)
    cell = rf'\s*"(?:[^"]|"")*"|[^{re.escape(delimiter)}]+'
    names = array(str(copy.path) for copy in copies)
    item = unless_among(sql("NULLIF(TRIM(x, ' ' || CHR(9) || CHR(160)), '')"), arguments.names(file.missing))
    return workspace.store(
        query("sources/files/read_baskets", paths=names, skip=skip, delimiter=delimiter, cell=cell, item=item)
    )


def _sniff_delimiter(workspace: Workspace, path: Path, skip: int) -> str:
    # Only this much is taken from the sniffer: it would also drop rows that it takes for comments or titles.
    (delimiter,) = workspace.fetch_row(query("sources/files/sniff_delimiter", path=str(path), skip=skip))
    return str(delimiter)


def _basket_delimiter(head: str) -> str:
    """A sniffer looks for rows of equal width, which baskets do not have."""
    marks = Counter(re.sub(r'"[^"]*"', "", head))
    found = [mark for mark in _DELIMITERS if marks[mark]] or [mark for mark in " " if marks[mark]]
    if len(found) > 1 or (found == [" "] and not re.fullmatch(r"[\d\s]*", head)):
        raise SqlmineError(f"It is unclear whether {listing(found)} separates the items. Pass `delimiter`.")
    return found[0] if found else ","


@contextmanager
def plain_copies(paths: list[Path], file: File) -> Iterator[list[Copy]]:
    """With any error in reading them explained."""
    with TemporaryDirectory(prefix="sqlmine_") as folder:
        try:
            yield [
                plain_copy(path, Path(folder, f"{position}.txt"), file) for position, path in enumerate(paths)
            ]
        except (QueryError, csv.Error, OSError) as error:
            raise _explained(error) from None


def _explained(error: Exception) -> SqlmineError:
    cause = error.cause if isinstance(error, QueryError) else str(error)
    if uneven := re.search(r"(?s)Line: (\d+).*Expected Number of Columns: (\d+) Found: (\d+)", cause):
        return SqlmineError(
            "Line {} of the file should have {} cells but has {}. Mend it, or pass `delimiter` or `skip`; "
            "for a file with one basket a line, pass `shape='ragged'`.".format(*uneven.groups())
        )
    if unclosed := re.search(r"(?s)Line: (\d+).*unterminated quote", cause):
        return SqlmineError(
            f"Line {unclosed[1]} of the file has a quotation mark that does not end its cell."
        )
    if isinstance(error, SqlmineError):
        return error
    return SqlmineError(f"Cannot read the file as delimited text: {cause}.")
