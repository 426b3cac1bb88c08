"""A file, and the options that settle what the file itself leaves open."""

import glob
import os
from dataclasses import KW_ONLY, dataclass
from pathlib import Path

from sqlmine.arguments import Names, one_of, whole
from sqlmine.errors import SqlmineError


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
