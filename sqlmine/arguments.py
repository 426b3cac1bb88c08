"""Checks that turn users' keywords into exact values, before any work starts."""

from collections.abc import Collection, Iterable
from decimal import Decimal
from fractions import Fraction
from numbers import Integral
from typing import Any, TypeAlias

from sqlmine.errors import SqlmineError, listing

Names: TypeAlias = str | Iterable[str] | None
Number: TypeAlias = float | Fraction | Decimal | str

# A threshold's numerator and denominator multiply counts in 38-digit decimals.
_MOST_DIGITS = 22


def several(value: object) -> list[Any]:
    """One value or several, as a list."""
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def names(value: Names) -> list[str]:
    """Without repeats."""
    return [] if value is None else list(dict.fromkeys(map(str, several(value))))


def optional_names(value: Names) -> list[str] | None:
    return None if value is None else names(value)


def exact(keyword: str, value: Number, *, least: int = 0, most: int | None = None) -> Fraction:
    """The decimal that the user typed, rather than the float nearest to it."""
    try:
        number = Fraction(str(value))
    except (ValueError, ZeroDivisionError):
        raise SqlmineError(f"`{keyword}` must be a number, not {value!r}.") from None
    if number < least or (most is not None and number > most):
        allowed = f"at least {least}" if most is None else f"between {least} and {most}"
        raise SqlmineError(f"`{keyword}` must be {allowed}, not {value}.")
    if max(abs(number.numerator), number.denominator) > 10**_MOST_DIGITS:
        raise SqlmineError(f"`{keyword}` may have at most {_MOST_DIGITS} digits, not {value}.")
    return number


def whole(keyword: str, value: object, *, least: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise SqlmineError(f"`{keyword}` must be a whole number of at least {least}, not {value!r}.")
    return int(value)


def optional_whole(keyword: str, value: object, *, least: int = 1) -> int | None:
    return None if value is None else whole(keyword, value, least=least)


def one_of(keyword: str, value: str, choices: Collection[str]) -> str:
    if value not in choices:
        raise SqlmineError(f"`{keyword}` must be one of {listing(list(choices))}, not {value!r}.")
    return value
