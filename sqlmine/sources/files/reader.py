"""From a file to typed rows, by its format."""

import glob
import os
from pathlib import Path

from sqlmine.engines.expressions import array
from sqlmine.engines.queries import Relation, inline
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.sources.columns import Needs
from sqlmine.sources.files.cells import typed_cells, typed_lists
from sqlmine.sources.files.delimited import plain_copies, read_baskets, read_table
from sqlmine.sources.files.file import File


def paths_of(file: File) -> list[Path]:
    pattern = os.path.expanduser(file.path)  # noqa: PTH111
    # os.path, unlike Path, takes a name that is too long or malformed for one that is absent.
    found = [pattern] if os.path.exists(pattern) else glob.glob(pattern, recursive=True)  # noqa: PTH110, PTH207
    return sorted(Path(name) for name in found if not Path(name).is_dir())


def read_file(
    workspace: Workspace, file: File, needs: Needs, *, ragged: bool
) -> tuple[Relation, dict[str, int]]:
    """The needed columns of a file, and how many of its rows were not data, by cause."""
    paths = paths_of(file)
    if not paths:
        raise SqlmineError(f"There is no file {os.fspath(file.path)!r}.")
    if not ragged and paths[0].suffix.lower() in {".parquet", ".pq"}:
        if file.missing or file.categorical:
            raise SqlmineError("A Parquet file has its own types, so it takes no `missing` or `categorical`.")
        names = array(glob.escape(str(path)) for path in paths)
        rows = inline("read_parquet", "SELECT * FROM READ_PARQUET($names, union_by_name = TRUE)", names=names)
        return needs.select(rows, workspace.describe(rows)), {}
    with plain_copies(paths, file) as copies:
        if ragged:
            baskets = read_baskets(workspace, copies)
            return baskets if needs.keys else typed_lists(workspace, baskets), {}
        cells, skipped = read_table(workspace, copies, needs)
    return typed_cells(workspace, cells, needs, copies[0].options, copies[0].labels), skipped
