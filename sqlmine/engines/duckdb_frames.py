"""DataFrames out of DuckDB, where its own conversion would change a value."""

from collections.abc import Callable
from decimal import Decimal
from functools import partial
from typing import Any

lazy import pandas as pd

from sqlmine.engines.base import Engine
from sqlmine.engines.expressions import cast, column, named
from sqlmine.engines.queries import Query, Sql, select, sql
from sqlmine.engines.travel import holds_moments, in_utc, packed, unpacked
from sqlmine.engines.types import Column, Kind


def exact_frame(engine: Engine, rows: Query, fetch: Callable[[Query], pd.DataFrame]) -> pd.DataFrame:
    """A column with an infinite date, or with more digits than a double has, comes by way of text."""
    columns = engine.describe(rows)
    tests = {each: test for each in columns if (test := _fits_pandas(each))}
    asked = select("fits_pandas", tests.values(), rows)
    fits = engine.run(asked.step, asked)[0] if tests else ()
    texts = [each for each, fit in zip(tests, fits, strict=True) if fit is False]
    cells = [named(_as_text(each) if each in texts else column(each.name), each.name) for each in columns]
    frame = fetch(select(rows.step, cells, rows) if texts else rows)
    for each in columns:
        if each.kind is Kind.LIST:  # they arrive as NumPy arrays, which compare element by element
            frame[each.name] = frame[each.name].map(lambda array: array.tolist(), na_action="ignore")
        if each in texts:
            frame[each.name] = _restored(frame[each.name], each)
    return frame


def _fits_pandas(of: Column) -> Sql | None:
    """A test of the whole column, if its type leaves a doubt."""
    one, x = of.element, column(of.name)
    if one.kind.is_moment:
        template = "BOOL_AND(ISFINITE($x) AND (NOT $is_zoned OR YEAR($x) BETWEEN 2 AND 9998))"
        return sql(template, x=in_utc(of, x), is_zoned=of.is_zoned) if of is one else sql("BOOL_AND(FALSE)")
    if one.kind is Kind.DECIMAL or one.exceeds_bigint:
        bound = 2.0**53 / 10**one.places
        largest = sql("$x" if of is one else "GREATEST(LIST_MAX($x), -CAST(LIST_MIN($x) AS DOUBLE))", x=x)
        return sql("BOOL_AND(ABS(CAST($largest AS DOUBLE)) < $bound)", largest=largest, bound=bound)
    return None


def _as_text(of: Column) -> Sql:
    return (
        packed(of)
        if holds_moments(of)
        else cast(column(of.name), "TEXT[]" if of.kind is Kind.LIST else "TEXT")
    )


def _restored(texts: pd.Series[Any], of: Column) -> pd.Series[Any]:
    def number(cell: Any) -> Any:
        if isinstance(cell, list):
            return [each and number(each) for each in cell]
        return Decimal(cell) if "." in cell else int(cell)

    if holds_moments(of):
        return texts.map(partial(unpacked, of=of), na_action="ignore")
    exact = [number(cell) if isinstance(cell, str | list) else None for cell in texts]
    is_short = of.kind is Kind.DECIMAL and all(
        each is None or Decimal(str(float(each))) == each for each in exact
    )
    return pd.Series(exact, dtype=float if is_short else object)
