"""The few values that reach Python, such as thresholds and classes, in a form that no engine shows through."""

import math
from decimal import Decimal
from typing import Any

lazy import numpy as np

from sqlmine.engines.moments import moment_at, nanoseconds, parse_moment
from sqlmine.engines.queries import Single
from sqlmine.engines.types import Column, Kind
from sqlmine.errors import SqlmineError


def normalised(value: Any, of: Column) -> Any:
    if value is None:
        return None
    if of.is_single:
        return Single(str(np.float32(value + 0)))  # the shortest decimal that means this value
    if of.kind is Kind.FLOAT:
        return float(value) + 0.0  # minus zero is zero
    return Decimal(str(value)) if of.kind is Kind.DECIMAL else value


def to_text(value: object) -> str | None:
    match value:
        case None:
            return None
        case bool():
            return str(value).lower()
        case Decimal():
            return format(value, "f")
        case _:
            return f"{value}"


def cell_text(cell: object) -> str | None:
    """Spreadsheets hold every number as a double, so a whole one loses its `.0`."""
    return to_text(int(cell) if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15 else cell)


def from_text(text: str | None, of: Column) -> Any:
    """The inverse of `to_text`. Raises ValueError or ArithmeticError on text of another kind."""
    if text is None:
        return None
    match of.kind:
        case Kind.BOOLEAN:
            return bool(["false", "true"].index(text.lower()))
        case Kind.INTEGER | Kind.DECIMAL:  # a threshold between two integers need not be one
            number = Decimal(text)
            return int(number) if of.kind is Kind.INTEGER and number == int(number) else number
        case Kind.FLOAT:
            return normalised(float(text), of)
        case Kind.DATE | Kind.TIMESTAMP:
            return parse_moment(text, of)
        case _:
            return text


def between(low: Any, high: Any, of: Column, *, fallback: Any) -> Any:
    """The midpoint of two values, or `fallback` if the type has nothing between them."""
    ends = [nanoseconds(each) if of.kind.is_moment else each for each in (low, high)]
    if any(map(math.isinf, ends)):
        return fallback
    if of.kind.is_moment:
        middle = moment_at(sum(ends) // 2, of)
    else:  # in decimals, so that 0.6 and 1.0 give 0.8
        middle = from_text(str((Decimal(str(low)) + Decimal(str(high))) / 2), of)
    return middle if low < middle < high else fallback


def typed(value: object, of: Column) -> Any:
    """A value that the user gave, as the column's type."""
    try:
        return from_text(to_text(value), of)
    except ValueError, ArithmeticError:
        raise SqlmineError(
            f"The column {of.name!r} holds {of.kind} values, and {value!r} is not one."
        ) from None
