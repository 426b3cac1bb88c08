"""Parquet: a file, a glob, or a folder of parts as Spark and pandas write it."""

import glob
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from urllib.parse import unquote

lazy import pandas as pd
lazy import pyarrow as pa
lazy import pyarrow.parquet as pq

from sqlmine.engines.expressions import array, cast, column, named
from sqlmine.engines.queries import Query, Relation, inline, query, select, sql
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.sources.memory.streams import index_of, is_from_pandas, readable
from sqlmine.sources.needs import Choice, Needs, Rows, untyped

_SUFFIXES = {".parquet", ".pq", ".parq"}
_FILE, _NO_VALUE = "sqlmine_file", "__HIVE_DEFAULT_PARTITION__"
_PARTITION_TYPES = ("BIGINT", "DOUBLE", "BOOLEAN", "DATE", "TIMESTAMP")
_LOGS = ("_delta_log", ".hoodie", "metadata/*.metadata.json")
_BATCH_ROWS = 500_000


def is_parquet(path: Path) -> bool:
    """The name of its codec may come last."""
    name = path.name.lower().removesuffix(".gzip").removesuffix(".snappy").removesuffix(".zstd")
    return Path(name).suffix in _SUFFIXES


def parts_of(folder: Path) -> list[Path]:
    if any(any(folder.glob(log)) for log in _LOGS):
        raise SqlmineError(
            f"{str(folder)!r} is a Delta, Hudi or Iceberg table, whose files may hold deleted rows. "
            "Mine it by its name in Spark, or pass an Arrow stream of it."
        )
    return [
        path
        for path in folder.rglob("*")
        if is_parquet(path) and path.is_file() and not is_hidden(path.relative_to(folder))
    ]


def is_hidden(below_root: Path) -> bool:
    """As Spark's marks, checksums and unfinished parts are."""
    return any(part[0] in "._" and "=" not in part for part in below_root.parts)


def read_parquet(workspace: Workspace, paths: list[Path], root: Path, needs: Needs) -> Rows:
    """Each folder `key=value` below the root gives a column, unless the files have one of that name."""
    patterns = [glob.escape(str(path)) for path in paths]
    rows: Relation = query("sources/files/read_parquet", paths=array(patterns))
    has_notes = workspace.fetch(query("sources/files/find_arrow_notes", path=patterns[0]))
    noted = pq.read_schema(paths[0]) if has_notes else None
    needs_arrow = noted is not None and _needs_arrow(noted)
    names = noted.names if noted and needs_arrow else [each.name for each in workspace.describe(rows)[:-1]]
    partitions = _partitions(paths, root, names)
    chosen = needs.choose([*names, *partitions], aside=index_of(noted, needs) if noted else ())
    if needs_arrow:
        own = [each for each in chosen if each.position < len(names)]
        rows = workspace.receive(_through_arrow(paths, own, needs.quantities(untyped(names))))
    if any(each.position >= len(names) for each in chosen):
        rows = query("sources/files/add_partitions", rows=rows, keys=_typed(workspace, paths, partitions))
    return Rows(select("source", [column(each.name) for each in chosen], rows), chosen=chosen)


def _needs_arrow(noted: pa.Schema) -> bool:
    """DuckDB does not read the types that only Arrow's notes tell, and renames one of `Milk` and `milk`."""
    return len({name.lower() for name in noted.names}) < len(noted) or any(
        pa.types.is_duration(each.type)
        or is_from_pandas(each.type)
        or (each.metadata or {}).get(b"ARROW:extension:name", b"").startswith(b"pandas.")
        for each in noted
    )


def _through_arrow(
    paths: list[Path], own: Sequence[Choice], quantities: Collection[str]
) -> Iterator[pa.Table]:
    pa.array(pd.array([pd.Interval(0, 1)]))  # pandas tells Arrow of its types when it first needs one
    for path in paths:
        with pq.ParquetFile(path) as file:
            for absent in {each.own_name for each in own} - set(file.schema_arrow.names):
                raise SqlmineError(f"{str(path)!r} has no column {absent!r}, though {str(paths[0])!r} has.")
            batches = file.iter_batches(
                _BATCH_ROWS, columns=[each.own_name for each in own], use_threads=False
            )
            for batch in batches if file.metadata.num_rows else [file.schema_arrow.empty_table()]:
                cells = {each.name: batch[each.own_name] for each in own}
                origin = pa.DictionaryArray.from_arrays(pa.repeat(0, batch.num_rows), [str(path)])
                yield readable(pa.table(cells | {_FILE: origin}), quantities)


def _partitions(paths: list[Path], root: Path, own_names: list[str]) -> dict[str, list[str | None]]:
    """For each key, its value in each file."""
    found = [
        {unquote(key): unquote(value) for key, sign, value in folders if key and sign and value != _NO_VALUE}
        for path in paths
        for folders in [[part.partition("=") for part in path.relative_to(root).parts[:-1]]]
    ]
    taken = {name.lower() for name in own_names}
    keys = dict.fromkeys(key for each in found for key in each if key.lower() not in taken)
    return {key: [each.get(key) for each in found] for key in keys}


def _typed(workspace: Workspace, paths: list[Path], partitions: Mapping[str, list[str | None]]) -> Query:
    """A key takes the first type that would write all its values as they are, so `007` stays text."""
    rows = list(zip(map(str, paths), *partitions.values(), strict=True))
    texts = workspace.values("partitions", untyped([_FILE, *partitions]), rows)
    keys = []
    for key in partitions:
        template = "BOOL_AND($x IS NOT DISTINCT FROM CAST(TRY_CAST($x AS {}) AS TEXT))"
        tests = [sql(template.format(kind), x=column(key)) for kind in _PARTITION_TYPES]
        fits = workspace.fetch_row(select("partitions", tests, texts))
        kind = next((kind for kind, fit in zip(_PARTITION_TYPES, fits, strict=True) if fit), "TEXT")
        keys.append(named(cast(column(key), kind), key))
    return inline("partitions", "SELECT sqlmine_file, $keys FROM $texts AS t", keys=keys, texts=texts)
