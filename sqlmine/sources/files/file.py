"""A file, and the options that settle what the file itself leaves open."""

import os
import re
from dataclasses import dataclass, fields

from sqlmine.arguments import Names
from sqlmine.errors import SqlmineError
from sqlmine.keywords import check_keywords, choice, integer, repeatable, switch, text


@dataclass(frozen=True)
class File:
    """A file, a glob or a folder of Parquet parts, with the options that settle what the file itself leaves open."""

    path: str | os.PathLike[str]
    delimiter: str | None = text(None, "The character between cells, such as \\t for a tab.", "CHARACTER")
    encoding: str | None = text(None, "Its encoding, such as cp1252. UTF-8 and UTF-16 need none.", "NAME")
    header: bool | None = switch(
        None, "Whether the first row names the columns. If not: column1, column2, ..."
    )
    skip: int | None = integer(None, "How many lines come before the table.", least=0)
    decimal: str | None = choice(None, [".", ","], "The decimal mark.")
    date_format: str | None = text(
        None, "How dates are written, such as %d/%m/%Y, or '%d/%m/%y until 2030'.", "FORMAT"
    )
    sheet: str | None = text(None, "Which sheet, if it is a workbook of several.", "NAME")
    missing: Names = repeatable("More spellings of a missing cell, among labels too.", "TEXT")
    categorical: Names = repeatable("Columns whose cells are labels, however they are spelt.")

    def __post_init__(self) -> None:
        check_keywords(self)
        if self.delimiter is not None and len(self.delimiter) != 1:
            raise SqlmineError(f"`delimiter` must be one character, not {self.delimiter!r}.")
        if not re.fullmatch(r"(?s)((?! until ).)*( until \d{4})?", self.date_format or ""):
            raise SqlmineError(
                f"In `date_format`, 'until' takes a year of four digits: {self.date_format!r}."
            )


FILE_OPTIONS = [each.name for each in fields(File) if each.kw_only]
