"""A file, and the options that settle what the file itself leaves open."""

import glob
import os
from dataclasses import field
from pathlib import Path

from sqlmine.arguments import Names
from sqlmine.errors import SqlmineError
from sqlmine.keywords import About, Keywords, choice, integer, repeatable, switch, text


class File(Keywords, eq=True):
    """A file or glob, with the options that settle what the file itself leaves open."""

    path: str | os.PathLike[str] = field(
        kw_only=False, metadata={About: About("private", "Its path, or a glob.")}
    )
    delimiter: str | None = text(None, "The character between cells, such as \\t for a tab.", "CHARACTER")
    encoding: str | None = text(None, "Its encoding, such as cp1252. UTF-8 and UTF-16 need none.", "NAME")
    header: bool | None = switch(
        None, "Whether the first row names the columns. If not: column1, column2, ..."
    )
    skip: int | None = integer(None, "How many lines come before the table.", least=0)
    decimal: str | None = choice(None, [".", ","], "The decimal mark.")
    date_format: str | None = text(None, "How dates are written, such as %d/%m/%Y.", "FORMAT")
    sheet: str | None = text(None, "Which sheet, if it is a workbook of several.", "NAME")
    missing: Names = repeatable("More spellings of a missing cell, among labels too.", "TEXT")
    categorical: Names = repeatable("Columns whose cells are labels, however they are spelt.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.delimiter is not None and len(self.delimiter) != 1:
            raise SqlmineError(f"`delimiter` must be one character, not {self.delimiter!r}.")

    def paths(self) -> list[Path]:
        pattern = os.path.expanduser(self.path)  # noqa: PTH111
        # os.path, unlike Path, takes a name that is too long or malformed for one that is absent.
        found = [pattern] if os.path.exists(pattern) else glob.glob(pattern, recursive=True)  # noqa: PTH110, PTH207
        return sorted(Path(name) for name in found if not Path(name).is_dir())
