"""From whatever the user passed as `con` to an engine."""

import os
from pathlib import Path
from typing import TypeAlias

import duckdb

from sqlmine.engines.base import Engine
from sqlmine.engines.duckdb import DuckDB
from sqlmine.errors import SqlmineError

#: A connection, a SparkSession, a DuckDB file's path, a URL, or None for a private DuckDB.
Connection: TypeAlias = object


def connect(con: Connection, *, write: bool) -> Engine:
    """`write` says that the run will publish tables, so a missing DuckDB file is to be made."""
    if con is None:
        return DuckDB.open()
    if isinstance(con, duckdb.DuckDBPyConnection):
        return DuckDB(con)
    if isinstance(con, str | os.PathLike) and "://" not in os.fspath(con):
        return DuckDB.open(Path(con).expanduser(), write=write)
    raise SqlmineError("`con` must be a DuckDB connection or a DuckDB file's path.")
