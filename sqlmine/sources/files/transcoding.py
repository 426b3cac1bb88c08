"""Whatever a file was saved as, a plain copy of it: UTF-8, with plain line ends and no compression."""

import csv
import gzip
import io
import json
import re
import zlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from sqlmine.errors import SqlmineError
from sqlmine.sources.files.file import File
from sqlmine.sources.files.sheets import EXCEL, Sheet, read_arff, read_excel


class Copy(NamedTuple):
    original: Path
    path: Path
    #: The user's options, and what the original's format settles.
    options: File
    labels: Sequence[str] = ()


def plain_copy(path: Path, copy: Path, file: File) -> Copy:
    suffixes = [each.lower() for each in path.suffixes]
    if path.suffix.lower() in EXCEL:
        _write(read_excel(path, file.sheet), copy)
        return Copy(path, copy, replace(file, delimiter=",", decimal=file.decimal or "."))
    _transcode(path, copy, file.encoding)
    if ".arff" not in suffixes[-1:] and suffixes[-2:] != [".arff", ".gz"]:
        return Copy(path, copy, file)
    _write(sheet := read_arff(copy, path), copy)
    return Copy(path, copy, replace(file, delimiter=",", decimal=".", header=True, skip=0), sheet.labels)


def _write(sheet: Sheet, copy: Path) -> None:
    with copy.open("w", encoding="utf-8", newline="") as out:
        csv.writer(out, lineterminator="\n").writerows(sheet.rows)


def _transcode(path: Path, copy: Path, encoding: str | None) -> None:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as raw:
            # Despite its home, this function only reads the marks of UTF-8, UTF-16 and UTF-32.
            codec = encoding or json.detect_encoding(raw.peek(4))
            with io.TextIOWrapper(raw, codec) as text, copy.open("w", encoding="utf-8", newline="\n") as out:
                while lines := text.read(1 << 22) + text.readline():
                    # DuckDB passes over an empty line, but not over one of spaces.
                    out.write(re.sub(r"(?m)^ +$", "", lines) if " \n" in lines else lines)
    except UnicodeError:
        raise SqlmineError(
            f"{str(path)!r} is not {encoding or 'UTF-8'} text. "
            "Name its `encoding`, such as 'cp1252' for a file from Western European Windows."
        ) from None
    except (OSError, EOFError, LookupError, zlib.error) as error:
        raise SqlmineError(f"Cannot read {str(path)!r}: {error}") from None
