"""From a file to typed rows, by its format."""

import glob
import os
from collections.abc import Collection
from itertools import takewhile
from pathlib import Path

from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.sources.files.cells import typed_cells
from sqlmine.sources.files.delimited import plain_copies, read_table
from sqlmine.sources.files.file import FILE_OPTIONS, File
from sqlmine.sources.files.parquet import is_hidden, is_parquet, parts_of, read_parquet
from sqlmine.sources.files.ragged import read_baskets
from sqlmine.sources.files.sheets import EXCEL
from sqlmine.sources.files.transcoding import suffix_of
from sqlmine.sources.needs import Needs, Rows


def is_on_disk(pattern: str) -> bool:
    return bool(_matches(pattern))


def _matches(pattern: str | os.PathLike[str]) -> list[Path]:
    pattern = os.path.expanduser(pattern)  # noqa: PTH111
    # os.path, unlike Path, takes a name that is too long or malformed for one that is absent.
    found = [pattern] if os.path.exists(pattern) else glob.glob(pattern, recursive=True)  # noqa: PTH110, PTH207
    return sorted(map(Path, found))


def _files(file: File) -> tuple[list[Path], Path]:
    """The files, and the part of their name that holds no wildcard."""
    named, found = Path(file.path).expanduser(), _matches(file.path)
    root = Path(*takewhile(lambda part: found == [named] or not glob.has_magic(part), named.parts))
    files = [path for path in found if not path.is_dir()]
    if found == [named] and files:
        return files, root
    visible = [path for path in files if not is_hidden(path.relative_to(root))]
    if all(map(is_parquet, visible)):
        parts = (part for path in found if path.is_dir() for part in parts_of(path))
        visible += [part for part in parts if not is_hidden(part.relative_to(root))]
        files = _each_once(visible, root) or files
    if not files:
        advice = " For a folder of other files than Parquet, pass a glob such as 'folder/*.csv'."
        raise SqlmineError(f"There is no file {os.fspath(file.path)!r}.{advice if found else ''}")
    return files, root


def _each_once(parts: list[Path], root: Path) -> list[Path]:
    """A link may lead to a part a second time, and not by its folder `key=value`."""
    real_root = root.resolve()

    def directness(path: Path) -> tuple[bool, int, int]:
        return path.resolve() == real_root / path.relative_to(root), -len(path.parts), str(path).count("=")

    return sorted({path.resolve(): path for path in sorted(parts, key=directness)}.values())


def read_file(workspace: Workspace, file: File, needs: Needs) -> Rows:
    paths, root = _files(file)
    if is_parquet(paths[0]):
        _refuse_options(file, "Parquet, which has its own names and types", FILE_OPTIONS)
        return read_parquet(workspace, paths, root, needs)
    is_arff = suffix_of(paths[0]) == ".arff"
    if is_arff:
        unused = set(FILE_OPTIONS) - {"encoding", "missing", "categorical"}
        _refuse_options(file, "ARFF, which declares its own layout", unused)
    elif paths[0].suffix.lower() in EXCEL:
        _refuse_options(file, "a workbook", ["delimiter", "encoding"])
    else:
        _refuse_options(file, "text", ["sheet"])
    is_ragged = needs.shape == "ragged" and not is_arff
    if is_ragged and not (needs.amounts or needs.extras):
        _refuse_options(file, "baskets whose items stay as they are written", ["decimal", "date_format"])
    with plain_copies(paths, file) as copies:
        rows, texts = (read_baskets if is_ragged else read_table)(workspace, copies, needs)
        return typed_cells(workspace, rows, needs, texts)


def _refuse_options(file: File, contents: str, unused: Collection[str]) -> None:
    for option in FILE_OPTIONS:
        if option in unused and getattr(file, option) not in (None, [], ()):
            raise SqlmineError(f"`{option}` does not apply: the file holds {contents}. Leave it out.")
