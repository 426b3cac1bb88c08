"""From whatever the user passed as `con` to an engine."""

import os
import re
from pathlib import Path
from typing import Any, cast

import duckdb

from sqlmine.engines.base import Engine
from sqlmine.engines.duckdb import DuckDB
from sqlmine.errors import SqlmineError, needs_extra

#: A connection, a SparkSession, a DuckDB file's path, a URL, or None for a private DuckDB.
type Connection = object


def connect(con: Connection, *, write: bool) -> Engine:
    """`write` says that the run will publish tables, so a missing DuckDB file is to be made."""
    if con is None:
        return DuckDB.open()
    inner = getattr(getattr(con, "register", None), "__self__", con)  # dbt, for one, wraps its connection
    if isinstance(inner, duckdb.DuckDBPyConnection):
        return DuckDB(inner)
    if isinstance(con, str | os.PathLike) and not re.search(r"://|\b(dbname|password)=", os.fspath(con)):
        return DuckDB.open(Path(con).expanduser(), write=write)
    # The drivers are extras, so they are told by name and imported only when used.
    drivers = {kind.__module__.partition(".")[0] + "." + kind.__name__ for kind in type(con).__mro__}
    scheme = con.partition("://")[0] if isinstance(con, str) else None
    if scheme in ("postgresql", "postgres") or "psycopg.Connection" in drivers:
        with needs_extra("postgres"):
            from sqlmine.engines.postgres import Postgres
        return Postgres.open(con) if isinstance(con, str) else Postgres(cast(Any, con))
    if scheme == "sc" or "pyspark.SparkSession" in drivers:
        with needs_extra("spark"):
            from sqlmine.engines.spark import Spark
        return Spark.open(con) if isinstance(con, str) else Spark(cast(Any, con))
    raise SqlmineError(
        "`con` must be a DuckDB or psycopg 3 connection, a SparkSession, a DuckDB file's path, "
        "or a URL that starts with postgresql:// or sc://."
    )
