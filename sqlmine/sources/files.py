"""Files as a source. DuckDB reads them, whichever engine does the mining."""

from __future__ import annotations

import glob
import os
from dataclasses import KW_ONLY, dataclass
from pathlib import Path

from sqlmine.arguments import Names, one_of, whole
from sqlmine.engines.queries import Query, Table, columns, inline, node
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.sources.cells import typed, typed_lists
from sqlmine.sources.columns import Needs
from sqlmine.sources.delimited import plain_copies, read_baskets, read_table


@dataclass(frozen=True)
class File:
    """A file or glob, with the options that settle what the file itself leaves open."""

    path: str | os.PathLike[str]
    _: KW_ONLY
    #: The character between cells.
    delimiter: str | None = None
    #: Any encoding that Python knows, such as "cp1252". UTF-8 and UTF-16 need none.
    encoding: str | None = None
    #: Whether the first row names the columns. Without names they are column1, column2, ...
    header: bool | None = None
    #: How many lines come before the table.
    skip: int | None = None
    #: "." or ",".
    decimal: str | None = None
    #: A strptime format, such as "%d/%m/%Y".
    date_format: str | None = None
    #: The name of a workbook's sheet, if it has several.
    sheet: str | None = None
    #: More spellings of a missing cell, among labels too.
    missing: Names = None
    #: Columns whose cells are labels, however they are spelt.
    categorical: Names = None

    def __post_init__(self) -> None:
        if self.delimiter is not None and len(self.delimiter) != 1:
            raise SqlmineError(f"`delimiter` must be one character, not {self.delimiter!r}.")
        if self.skip is not None:
            whole("skip", self.skip, least=0)
        if self.decimal is not None:
            one_of("decimal", self.decimal, ".,")

    def paths(self) -> list[Path]:
        pattern = os.path.expanduser(self.path)  # noqa: PTH111
        # os.path, unlike Path, takes a name that is too long or malformed for one that is absent.
        found = [pattern] if os.path.exists(pattern) else glob.glob(pattern, recursive=True)  # noqa: PTH110, PTH207
        return sorted(Path(name) for name in found if not Path(name).is_dir())


def read_file(
    workspace: Workspace, file: File, needs: Needs, *, ragged: bool
) -> tuple[Table | Query, dict[str, int]]:
    """The needed columns of a file, and how many of its rows were not data, by cause."""
    paths = file.paths()
    if not paths:
        raise SqlmineError(f"There is no file {os.fspath(file.path)!r}.")
    if not ragged and paths[0].suffix.lower() in {".parquet", ".pq"}:
        if file.missing or file.categorical:
            raise SqlmineError("A Parquet file has its own types, so it takes no `missing` or `categorical`.")
        names = node([glob.escape(str(path)) for path in paths])
        rows = inline("read_parquet", "SELECT * FROM READ_PARQUET($names, union_by_name = TRUE)", names=names)
        needed = columns(each.name for each in needs.among(workspace.describe(rows)))
        return inline(rows.step, "SELECT $needed FROM $rows AS r", needed=needed, rows=rows), {}
    with plain_copies(paths, file) as copies:
        if ragged:
            baskets = read_baskets(workspace, copies)
            return baskets if needs.keys else typed_lists(workspace, baskets), {}
        cells, skipped = read_table(workspace, copies, needs)
    return typed(workspace, cells, needs, copies[0].options, copies[0].labels), skipped
