"""From a Python object to rows in DuckDB, by its kind."""

from collections.abc import Iterable, Mapping
from typing import Any

lazy import pandas as pd
lazy import pyarrow as pa

from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.sources.memory.frames import frame_table
from sqlmine.sources.memory.objects import is_a_list
from sqlmine.sources.memory.streams import read_stream, readable
from sqlmine.sources.needs import Needs, Rows, untyped

_STREAM = "__arrow_c_stream__"


def read_object(workspace: Workspace, source: Any, needs: Needs) -> Rows:
    kind = type(source).__name__
    _refuse_objects(source, needs)
    # A lazy Polars frame, and Arrow's datasets and scanners, have to be asked for their stream.
    for method in ("collect_batches", "scanner", "to_reader"):
        if not hasattr(source, _STREAM) and hasattr(source, method):
            source = getattr(source, method)()
    if not hasattr(source, _STREAM):
        source = _listed_baskets(source, kind)
    if isinstance(source, pd.Series):
        source = source.to_frame("items" if source.name is None else source.name)
    elif not isinstance(source, pd.DataFrame) and (
        hasattr(source, "dtype") or isinstance(source, pa.ChunkedArray)
    ):
        source = pa.table({getattr(source, "name", None) or "items": pa.chunked_array(source)})
    if not isinstance(source, pd.DataFrame):
        return read_stream(workspace, source, needs)
    table, chosen = frame_table(source, needs)
    return Rows(workspace.receive([readable(table, needs)]), chosen=chosen)


def _refuse_objects(source: Any, needs: Needs) -> None:
    """In a stream, Polars gives only their addresses."""
    types = source.collect_schema() if hasattr(type(source), "collect_schema") else {}
    for each in needs.among(untyped(list(types))) if types else ():
        if types[each.name].is_object():
            raise SqlmineError(
                f"The column {each.name!r} holds Python objects. Give it a type, such as text."
            )


def _listed_baskets(source: object, kind: str) -> pd.Series[Any]:
    """A matrix is refused: its rows could be flags as well as items."""
    if (
        not isinstance(source, Iterable)
        or isinstance(source, Mapping | bytes)
        or getattr(source, "ndim", 1) != 1
    ):
        raise SqlmineError(
            f"A {kind} cannot be a source. Pass a table's name, a SELECT, a file's path, a DataFrame, "
            "an Arrow stream or a list of baskets."
        )
    baskets = pd.Series(list(source), dtype=object)
    for other in set(map(type, baskets.dropna())):
        if not (is_a_list(other) or issubclass(other, str)):
            raise SqlmineError(
                f"Each basket of a {kind} must be a list, tuple or set of items, not a {other.__name__}. "
                "For rows with named columns, pass a DataFrame or an Arrow stream."
            )
    return baskets
