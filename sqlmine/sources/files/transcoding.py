"""Whatever a file was saved as, a plain copy of it: UTF-8, with plain line ends and no compression."""

import csv
import io
import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple
lazy import zipfile

from sqlmine.errors import SqlmineError, listing
from sqlmine.sources.files.arff import read_arff
from sqlmine.sources.files.file import File
from sqlmine.sources.files.sheets import EXCEL, Sheet, read_excel

_CODECS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma", ".zst": "compression.zstd"}
# Text may hold a stray NUL, but no run of them, and none beside bytes that are no characters.
_BINARY = r"(?s)\0{32}|\0.*\ufffd.|\ufffd.*\0"


class Copy(NamedTuple):
    original: Path
    path: Path
    #: The user's options, and what the original's format settles.
    options: File
    #: What the original declares, if it is not text.
    sheet: Sheet | None = None

    @property
    def labels(self) -> Sequence[str]:
        return self.sheet.labels if self.sheet else ()


def suffix_of(path: Path) -> str:
    """Of what a compressed file holds."""
    return (Path(path.stem) if path.suffix.lower() in (*_CODECS, ".zip") else path).suffix.lower()


def plain_copy(path: Path, copy: Path, file: File) -> Copy:
    if path.suffix.lower() in EXCEL:
        write_rows((sheet := read_excel(path, file.sheet)).rows, copy)
        return Copy(path, copy, replace(file, delimiter=",", decimal=file.decimal or "."), sheet)
    _transcode(path, copy, file.encoding)
    if suffix_of(path) != ".arff":
        return Copy(path, copy, file)
    write_rows((sheet := read_arff(copy, path)).rows, copy)
    return Copy(path, copy, replace(file, delimiter=",", decimal=".", header=True, skip=0), sheet)


def write_rows(rows: Iterable[Sequence[str | None]], copy: Path) -> None:
    with copy.open("w", encoding="utf-8", newline="") as out:
        csv.writer(out, lineterminator="\n").writerows(rows)


def _transcode(path: Path, copy: Path, encoding: str | None) -> None:
    try:
        with _unpacked(path) as raw:
            head = raw.peek(512)[:512]
            # Despite its home, this function only reads the marks of UTF-8, UTF-16 and UTF-32.
            codec = encoding or json.detect_encoding(head)
            if re.search(_BINARY, head.decode(codec, "replace")):
                raise SqlmineError(f"{str(path)!r} is not text. Unpack it, or save it as CSV or Parquet.")
            with io.TextIOWrapper(raw, codec) as text, copy.open("w", encoding="utf-8", newline="\n") as out:
                out.write(text.read(1).removeprefix("\ufeff"))  # a named encoding keeps its mark
                while lines := text.read(1 << 22) + text.readline():
                    # DuckDB passes over an empty line, but not over one of spaces.
                    out.write(re.sub(r"(?m)^ +$", "", lines) if " \n" in lines else lines)
    except UnicodeError:
        raise SqlmineError(
            f"{str(path)!r} is not {encoding or 'UTF-8'} text. "
            "Name its `encoding`, such as 'cp1252' for a file from Western European Windows."
        ) from None
    except SqlmineError:
        raise
    except Exception as error:  # each codec has errors of its own
        raise SqlmineError(f"Cannot read {str(path)!r}: {error}") from None


def _unpacked(path: Path) -> Any:
    if codec := _CODECS.get(path.suffix.lower()):
        return import_module(codec).open(path)
    if path.suffix.lower() != ".zip":
        return path.open("rb")
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if not re.search(r"/$|^__MACOSX/|\.DS_Store$", name)]
        if len(names) != 1 or Path(names[0]).suffix.lower() == ".arff" != suffix_of(path):
            raise SqlmineError(
                f"{str(path)!r} holds {listing(names) or 'nothing'}. Unpack it, and name one file."
            )
        return archive.open(names[0])
