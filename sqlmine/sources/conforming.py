"""New data, read as the old data was: by the types and labels that a model, some rules or some bins were made with."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection
from contextlib import suppress
from math import inf
from typing import Any, NamedTuple

lazy import numpy as np

from sqlmine.engines.expressions import bytewise, case, cast, column
from sqlmine.engines.queries import Sql, sql
from sqlmine.engines.travel import in_utc
from sqlmine.engines.types import Column, Kind
from sqlmine.errors import SqlmineError
from sqlmine.sources.columns import (
    as_double,
    as_text,
    comparable,
    in_days,
    number_text,
    plain_column,
    plain_value,
)
from sqlmine.sources.values import from_text

_INTEGER, _DAY = re.compile(r"0|-?[1-9]\d{0,14}"), re.compile(r"\d{4}-\d\d-\d\d")
_NUMBER = re.compile(r"[-+]?\d{0,19}\.?\d{0,19}([eE][-+]?\d)?")


class Known(NamedTuple):
    """A column of the old data. Its labels are the values that matter, as text; they are fetched if needed."""

    column: Column
    labels: Callable[[], Collection[str]] = tuple
    #: There was no old data: the type is a guess, from how some rules were written.
    is_guess: bool = False


def is_comparable(old: Column, new: Column) -> bool:
    if old.kind.is_moment and new.kind.is_moment:  # which day or hour a zoned time is depends on the zone
        return old.is_zoned == new.is_zoned
    return old.kind in (Kind.TEXT, new.kind) or (
        old.kind.is_number and (new.kind.is_number or new.is_duration)
    )


def needs_a_look_up(old: Column, new: Column) -> bool:
    """Whether `read_as` may give a long CASE."""
    return not _is_text(new) if old.kind is Kind.TEXT else old.is_single != new.is_single


def read_as(known: Known, new: Column, value: Sql | None = None) -> Sql:
    """The new column as something to compare with the old one's values."""
    old, value = known.column, column(new.name) if value is None else value
    if old.kind is Kind.TEXT:
        return plain_value(new, value) if _is_text(new) else _as_label(known.labels(), new, value)
    if known.is_guess and old.kind.is_moment and new.kind.is_moment:
        return in_utc(new, value)
    if not is_comparable(old, new):
        raise _misfit(new, f"{_described(old)} values before")
    if new.is_duration:
        return in_days(value)
    if old.kind.is_moment and (old.kind, old.has_nanoseconds) != (new.kind, True):
        return cast(value, old.type if old.kind is Kind.DATE else old.portable().type)
    if old.is_single:
        return cast(
            plain_value(new, value) if new.is_single else _within_reals(as_double(new, value)), "FLOAT"
        )
    if new.is_single:  # a REAL 0.1 means 0.1, unless the old data had REALs too, widened to 0.100000001490116
        widened = [each for each in map(float, known.labels()) if _is_widened(each)]
        return case(((sql("$x = $old", x=value, old=each), each) for each in widened), as_double(new, value))
    is_rounded = (old.kind, new.kind) == (Kind.FLOAT, Kind.DECIMAL)
    return as_double(new, value) if is_rounded else plain_value(new, value)


def _within_reals(number: Sql) -> Sql:
    """Engines refuse to cast a double that a REAL cannot hold."""
    template = "CASE WHEN ABS($x) > $most THEN SIGN($x) * $infinity WHEN ABS($x) < $least THEN 0 ELSE $x END"
    return sql(template, x=number, most=3.4028234e38, least=1.5e-45, infinity=inf)


def _is_widened(number: float) -> bool:
    return abs(number) < 1e38 and float(np.float32(number)) == number != float(str(np.float32(number)))


def read_as_key(known: Known, new: Column, value: Sql | None = None) -> Sql:
    """The same for an item or a group, which is matched by its text. One of another kind just matches nothing."""
    old, value = known.column, column(new.name) if value is None else value
    is_alike = old.kind is new.kind is Kind.INTEGER or (old.type == new.type and not new.is_unbounded)
    if _is_text(new) or is_alike:
        return plain_value(new, value)
    if (old.kind.is_moment and new.kind.is_moment) or (old.is_single and new.kind.is_number):
        return read_as(known, new, value)
    return _as_label(known.labels(), new, value)


def _is_text(of: Column) -> bool:
    return plain_column(of).kind is Kind.TEXT


def _as_label(labels: Collection[str], new: Column, value: Sql) -> Sql:
    """Each value as the label that means it, so that 7 is '007' and 1.5 is '1.50'; or else as its own text."""
    if (
        new.kind is Kind.TIMESTAMP
        and any(map(_DAY.fullmatch, labels))
        and not any(":" in each for each in labels)
    ):
        if new.is_zoned:
            raise _misfit(new, "dates before")
        new, value = Column.parse(new.name, "DATE"), cast(value, "DATE")
    spellings: dict[Any, list[str]] = defaultdict(list)
    for label in sorted(labels):
        with suppress(ValueError, ArithmeticError):
            if not new.kind.is_number or _NUMBER.fullmatch(label):
                spellings[from_text(label, new)].append(label)
    for first, *others in spellings.values():
        if others and not new.is_unbounded:  # which keeps each number as it was written
            raise _misfit(new, f"text before, with both {first!r} and {others[0]!r}")
    branches = (
        (sql("$x = $meaning", x=value, meaning=meaning), label)
        for meaning, (label, *others) in spellings.items()
        if not others and not (new.kind.is_number and _INTEGER.fullmatch(label))
    )
    own_text = number_text(comparable(new, value)) if new.kind is Kind.DECIMAL else as_text(new, value)
    return bytewise(Column.parse(new.name, "TEXT"), case(branches, own_text))


def _described(of: Column) -> str:
    return f"zoned {of.kind}" if of.is_zoned else of.kind


def _misfit(new: Column, old: str) -> SqlmineError:
    return SqlmineError(
        f"The column {new.name!r} holds {_described(new)} values here, but held {old}. "
        "Convert it to that type first, such as in a SELECT. In a file, `missing` names cells that hold no value."
    )
