"""Where the public data is, and how every contender gets the same rows."""

import os
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

DATA = Path(os.environ.get("SQLMINE_DATA", Path(__file__).parents[2] / "shared" / "data"))


@contextmanager
def exported(query):
    """A query's rows in a Parquet file."""
    with TemporaryDirectory() as folder, duckdb.connect() as con:
        path = Path(folder, "rows.parquet")
        ((rows,),) = con.execute(f"SET enable_progress_bar = false; COPY ({query}) TO '{path}'").fetchall()
        con.close()
        yield path, rows


def loaded(path, table="lines", **config):
    """A database in memory, with the file's rows as a table."""
    con = duckdb.connect(config={"temp_directory": f"{path}.spilt", **config})
    con.execute(f"SET enable_progress_bar = false; CREATE TABLE {table} AS FROM '{path}'").fetchall()
    return con
