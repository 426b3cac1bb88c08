"""Checks that turn users' keywords into exact values, before any work starts."""

import re
from collections.abc import Collection, Iterable
from decimal import Decimal
from fractions import Fraction
from math import ceil, floor
from numbers import Integral, Rational, Real
from typing import Any

from sqlmine.errors import SqlmineError, listing

type Names = str | Iterable[str] | None
type Number = float | Fraction | Decimal | str

# A float may be this far, relatively, from the number that was meant: some tens of rounding errors.
_FLOAT_ERROR, _FLOAT32_ERROR = Fraction(1, 10**14), Fraction(1, 2**23)


def several(value: object) -> list[Any]:
    """One value or several, as a list."""
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def names(value: Names) -> list[str]:
    """Without repeats."""
    return [] if value is None else list(dict.fromkeys(map(str, several(value))))


def exact(keyword: str, value: Number, *, least: int = 0, most: int | None = None) -> Fraction:
    """The number that the user meant: text as it is written, and a float as the simplest fraction near it."""
    try:
        if re.search(r"[eE][-+]?\d{4}", str(value)):  # working out its digits could take hours
            raise ValueError(value)
        number = Fraction(str(value))
    except ValueError, ZeroDivisionError:
        raise SqlmineError(f"`{keyword}` must be a number, not {value!r}.") from None
    if isinstance(value, Real) and not isinstance(value, Rational) and number.denominator > 1:
        size, error = abs(number), _FLOAT_ERROR if isinstance(value, float) else _FLOAT32_ERROR
        number = _simplest(size * (1 - error), size * (1 + error)) * (1 if number > 0 else -1)
    if number < least or (most is not None and number > most):
        allowed = f"at least {least}" if most is None else f"between {least} and {most}"
        raise SqlmineError(f"`{keyword}` must be {allowed}, not {value}.")
    return number


def _simplest(low: Fraction, high: Fraction) -> Fraction:
    """The fraction with the least denominator between two positive ones, by their continued fractions."""
    if ceil(low) <= high:
        return Fraction(ceil(low))
    return floor(low) + 1 / _simplest(1 / (high - floor(low)), 1 / (low - floor(low)))


def whole(keyword: str, value: object, *, least: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise SqlmineError(f"`{keyword}` must be a whole number of at least {least}, not {value!r}.")
    return int(value)


def one_of(keyword: str, value: str, choices: Collection[str]) -> str:
    if value not in list(choices):
        raise SqlmineError(f"`{keyword}` must be one of {listing(list(choices))}, not {value!r}.")
    return value
