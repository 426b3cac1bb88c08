"""Parquet: a file, a glob, or a folder of parts as Spark and pandas write it."""

import glob
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from urllib.parse import unquote

lazy import pandas as pd
lazy import pyarrow as pa
lazy import pyarrow.parquet as pq

from sqlmine.engines.expressions import array, cast, column, named
from sqlmine.engines.queries import Query, Relation, inline, query, select, sql
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.sources.memory.streams import awaits_pandas, explained, index_of, is_from_pandas, readable
from sqlmine.sources.needs import Choice, Needs, Rows, untyped

_FILE, _NO_VALUE = "sqlmine_file", "__HIVE_DEFAULT_PARTITION__"
_PARTITION_TYPES = ("BIGINT", "DOUBLE", "BOOLEAN", "DATE", "TIMESTAMP")
_LOGS = ("_delta_log", ".hoodie", "metadata/*.metadata.json")
_BATCH_ROWS = 500_000


def is_parquet(path: Path) -> bool:
    """The name of its codec may come last."""
    return bool(re.search(r"\.(parquet|parq|pq)(\.(gz|gzip|snappy|zstd))?$", path.name.lower()))


def parts_of(folder: Path) -> list[Path]:
    found = folder.rglob("*", recurse_symlinks=True)
    return [path for path in found if is_parquet(path) and not path.is_dir()]


def is_hidden(below_root: Path) -> bool:
    """As Spark's marks, checksums and unfinished parts are."""
    return any(part[0] in "._" and "=" not in part for part in below_root.parts)


def read_parquet(workspace: Workspace, paths: list[Path], root: Path, needs: Needs) -> Rows:
    """Each folder `key=value` gives a column, unless the files have one of that name.

    One that leads to the `root`, which is what the user named, does so only if the run names it.
    """
    if any(any(root.glob(log)) for log in _LOGS):
        raise SqlmineError(
            f"{str(root)!r} is a Delta, Hudi or Iceberg table, whose files may hold deleted rows. "
            "Mine it by its name in Spark, or pass an Arrow stream of it."
        )
    patterns = [glob.escape(str(path)) for path in paths]
    rows: Relation = query("sources/files/read_parquet", paths=array(patterns))
    stored = [each.name for each in workspace.describe(rows)[:-1]]
    has_notes = workspace.fetch(query("sources/files/find_arrow_notes", path=patterns[0]))
    noted = [pq.read_schema(path) for path in paths] if has_notes else []
    # DuckDB renames one of `Milk` and `milk`.
    spelt = list(dict.fromkeys(name for each in noted for name in each.names))
    has_twins = len({name.lower() for name in spelt}) < len(spelt)
    names = spelt if has_twins else stored
    partitions = _partitions(paths, names)
    aside = [key for key in partitions if key in _keys(root if root.is_dir() else root.parent)] + (
        index_of(noted[0], needs) if noted else []
    )
    chosen = needs.choose([*names, *partitions], aside=aside)
    own = [each for each in chosen if each.position < len(names)]
    needed = {each.own_name for each in own}
    if has_twins or any(_is_only_noted(field) for each in noted for field in each if field.name in needed):
        rows = workspace.receive(_through_arrow(paths, own, needs))
    if own != chosen:
        rows = query("sources/files/add_partitions", rows=rows, keys=_typed(workspace, paths, partitions))
    return Rows(select("source", [column(each.name) for each in chosen], rows), chosen=chosen)


def _is_only_noted(field: pa.Field) -> bool:
    """Whether only Arrow's notes in the file tell its type. DuckDB does not read them."""
    return pa.types.is_duration(field.type) or is_from_pandas(field.type) or awaits_pandas(field)


def _through_arrow(paths: list[Path], own: Sequence[Choice], needs: Needs) -> Iterator[pa.Table]:
    """In the types that hold the values of every file."""
    pa.array(pd.array([pd.Interval(0, 1)]))  # see `awaits_pandas`
    needed = [each.own_name for each in own]
    with explained():  # so the schemas are read anew
        schemas = [
            pa.schema(field for field in pq.read_schema(path) if field.name in needed) for path in paths
        ]
        nothing = pa.unify_schemas(schemas, promote_options="permissive").empty_table()
    for path in paths:
        with explained(), pq.ParquetFile(path) as file:
            for batch in chain([nothing], file.iter_batches(_BATCH_ROWS, columns=needed, use_threads=False)):
                part = pa.concat_tables([nothing, pa.table(batch)], promote_options="permissive")
                origin = pa.DictionaryArray.from_arrays(pa.repeat(0, part.num_rows), [str(path)])
                yield readable(
                    pa.table({each.name: part[each.own_name] for each in own} | {_FILE: origin}), needs
                )


def _keys(folder: Path) -> dict[str, str | None]:
    found = (part.partition("=") for part in folder.parts)
    return {
        unquote(key): None if value == _NO_VALUE else unquote(value)
        for key, sign, value in found
        if key and sign
    }


def _partitions(paths: list[Path], own_names: list[str]) -> dict[str, list[str | None]]:
    """For each key, its value in each file."""
    found, taken = [_keys(path.parent) for path in paths], {name.lower() for name in own_names}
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
