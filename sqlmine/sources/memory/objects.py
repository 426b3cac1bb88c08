"""A column of Python objects as an Arrow array. Every value has a say in its type."""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal
from itertools import chain
from numbers import Integral, Real
from typing import Any

lazy import numpy as np
lazy import pandas as pd
lazy import pyarrow as pa

from sqlmine.errors import SqlmineError
from sqlmine.sources.strays import MISSING, RANGE, are_nearly_all
from sqlmine.sources.values import cell_text


def is_a_list(kind: type) -> bool:
    return issubclass(kind, Collection) and not issubclass(kind, str | bytes | bytearray | Mapping)


def from_objects(cells: pd.Series[Any], *, is_quantity: bool = False) -> pa.Array:
    """Values of several kinds become text. Left to itself, Arrow would cut them to the kind of the first."""
    if pd.api.types.infer_dtype(cells, skipna=False) == "string":  # the usual case, and quick to see
        return pa.array(cells, pa.large_string())
    is_missing = cells.isna().to_numpy()
    kinds = set(map(type, cells[~is_missing]))
    if any(map(is_a_list, kinds)):
        return _lists(cells, is_missing)
    families = set(map(_family, kinds))
    if families == {Real, str} and is_quantity and (numbers := _numbers(cells)) is not None:
        return numbers
    if len(families) <= 1:
        with suppress(pa.ArrowException, OverflowError, TypeError):
            return _of_one_family(cells.where(~is_missing, None), kinds)
    return pa.array(
        cells.map(cell_text, na_action="ignore").astype(object), pa.large_string(), from_pandas=True
    )


def _family(kind: type) -> type:
    if issubclass(kind, bool | np.bool_):
        return bool
    if issubclass(kind, Real | Decimal):
        return Real
    return date if issubclass(kind, date | np.datetime64) else str if issubclass(kind, str) else kind


def _of_one_family(cells: pd.Series[Any], kinds: set[type]) -> pa.Array:
    """Raises an error if no one type holds them all."""
    if any(issubclass(each, datetime | np.datetime64) for each in kinds):
        is_zoned = {getattr(each, "tzinfo", None) is not None for each in cells.dropna()}
        if len(is_zoned) > 1:
            raise TypeError("zoned times among plain ones")
        return pa.array(pd.to_datetime(cells, utc=is_zoned.pop()))
    if Decimal in kinds and not all(issubclass(each, Decimal | Integral) for each in kinds):
        return pa.array(cells.astype(float))
    if Decimal in kinds:
        cells = cells.map(lambda each: Decimal(str(each)), na_action="ignore")
    try:
        return pa.array(cells, from_pandas=True)
    except OverflowError:
        return pa.array(cells, pa.decimal128(38), from_pandas=True)


def _lists(cells: pd.Series[Any], is_missing: Any) -> pa.Array:
    """A lone value among lists is a list of one."""
    kinds = {kind: is_a_list(kind) for kind in set(map(type, cells))}
    lists = [each if kinds[type(each)] else [each] for each in cells[~is_missing]]
    lengths = np.zeros(len(cells) + 1, np.int64)
    lengths[1:][~is_missing] = list(map(len, lists))
    elements = from_objects(pd.Series(list(chain.from_iterable(lists)), dtype=object))
    return pa.LargeListArray.from_arrays(lengths.cumsum(), elements, mask=pa.array(is_missing))


def _numbers(cells: pd.Series[Any]) -> pa.Array | None:
    """Numbers among text, as in a spreadsheet, by the rules for a file. None if they are labels."""
    texts = cells.astype("str").str.strip()
    is_known = texts.notna() & ~texts.str.lower().isin(["", *MISSING])
    numbers = pd.to_numeric(cells.where(is_known & ~texts.str.match(r"0\d")), errors="coerce")
    strays = texts[is_known & numbers.isna()]
    has_ranges = any(re.fullmatch(RANGE, each) for each in strays)
    if are_nearly_all(numbers.nunique(), int(is_known.sum()), len(strays), has_ranges=has_ranges):
        raise SqlmineError(
            f"The column {cells.name!r} holds numbers, but also {strays.iloc[0]!r} in the row {strays.index[0]}. "
            f"Mend that cell or drop its row. If they are all labels, pass `categorical={cells.name!r}`."
        )
    return pa.array(numbers) if strays.empty else None
