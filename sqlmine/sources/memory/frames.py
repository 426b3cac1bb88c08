"""The needed columns of a pandas frame as an Arrow table."""

from collections.abc import Mapping
from typing import Any

lazy import numpy as np
lazy import pandas as pd
lazy import pyarrow as pa

from sqlmine.errors import SqlmineError
from sqlmine.sources.columns import names_among
from sqlmine.sources.identifiers import filled_in
from sqlmine.sources.memory.objects import from_objects
from sqlmine.sources.needs import LISTED, Choice, Needs, untyped


def frame_table(frame: pd.DataFrame, needs: Needs) -> tuple[pa.Table, list[Choice]]:
    """A level of the index is a column too, for a run that names it."""
    names = filled_in(map(str, frame.columns))
    levels = {
        str(level): position
        for position, level in enumerate(frame.index.names)
        if level is not None and str(level) not in names
    }
    chosen = needs.choose([*names, *levels], aside=levels)
    cells = {
        each: frame.iloc[:, each.position]
        if each.position < len(names)
        else frame.index.get_level_values(levels[each.own_name]).to_series()
        for each in chosen
    }
    available = untyped([each.name for each in chosen])
    quantities, with_a_role = needs.quantities(available), names_among(available, needs.with_a_role)
    flags = _sparse_flags(
        {each: column for each, column in cells.items() if each.name not in with_a_role}, needs
    )
    arrays = {
        each.name: _converted(column, each, is_quantity=each.name in quantities)
        for each, column in cells.items()
        if each not in flags
    }
    return pa.table(arrays | ({LISTED: _listed(flags, len(frame))} if flags else {})), chosen


def _converted(cells: pd.Series[Any], of: Choice, *, is_quantity: bool) -> pa.Array:
    try:
        return as_arrow(cells, is_quantity=is_quantity)
    except (pa.ArrowException, ValueError, TypeError) as error:
        raise SqlmineError(
            f"Cannot read the column {of.own_name!r}: {error}. Convert it, or leave it out."
        ) from None


def as_arrow(cells: pd.Series[Any], *, is_quantity: bool) -> pa.Array:
    match cells.dtype:
        case pd.SparseDtype():
            return as_arrow(
                pd.Series(np.asarray(cells), cells.index, name=cells.name), is_quantity=is_quantity
            )
        case pd.CategoricalDtype():
            values = pd.Series(cells.cat.categories, name=cells.name)
            codes = cells.cat.codes.to_numpy()
            return as_arrow(values, is_quantity=is_quantity and values.dtype != object).take(
                pa.array(codes, mask=codes < 0)
            )
        case pd.PeriodDtype(freq=length) if is_quantity:
            starts = pa.array(cells.dt.start_time)
            return starts if isinstance(length, pd.offsets.Tick) else starts.cast(pa.date32())
        case pd.PeriodDtype():
            return pa.array(cells.astype("str"), pa.large_string())
        case pd.IntervalDtype():  # one missing value makes floats of the ends
            return pa.array(
                cells.astype("str").str.replace(r"\.0([,\])])", r"\1", regex=True), pa.large_string()
            )
        case np.dtype(kind="O" | "c"):
            return from_objects(cells.astype(object), is_quantity=is_quantity)
    return pa.array(cells)


def _sparse_flags(cells: Mapping[Choice, pd.Series[Any]], needs: Needs) -> dict[Choice, pd.Series[Any]]:
    """The sparse columns, if they are one-hot. One that is mostly filled is not worth it, and may be a key."""
    is_flag = {each: pd.api.types.is_numeric_dtype(column.dtype) for each, column in cells.items()}
    if needs.shape != "one-hot" and not (needs.shape == "unknown" and all(is_flag.values())):
        return {}
    return {
        each: column
        for each, column in cells.items()
        if is_flag[each] and isinstance(column.array, pd.arrays.SparseArray) and column.array.density <= 0.5
    }


def _listed(flags: Mapping[Choice, pd.Series[Any]], rows: int) -> pa.Array:
    """For each row, the names of the columns that are above zero in it."""
    holders = [_above_zero(column.array) for column in flags.values()]
    row, item = np.concatenate(holders), np.repeat(np.arange(len(flags)), list(map(len, holders)))
    ends = np.bincount(row + 1, minlength=rows + 1).cumsum()
    names = pa.array([each.own_name for each in flags], pa.large_string())
    return pa.LargeListArray.from_arrays(ends, names.take(item[row.argsort(kind="stable")]))


def _above_zero(sparse: Any) -> Any:
    if pd.notna(sparse.fill_value) and sparse.fill_value > 0:
        return np.flatnonzero(np.asarray(sparse) > 0)
    return sparse.sp_index.to_int_index().indices[sparse.sp_values > 0]
