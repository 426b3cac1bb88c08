"""The user's values on their way out of an engine: to Python, or through it to another engine."""

from typing import Any

from sqlmine.engines.expressions import cast, column
from sqlmine.engines.moments import parse_moment
from sqlmine.engines.queries import Sql, sql
from sqlmine.engines.types import Column, Kind


def in_utc(of: Column, value: Sql) -> Sql:
    """A zoned time as the plain time in UTC, which no setting of the session changes."""
    if not of.is_zoned:
        return value
    return sql("MAKE_TIMESTAMP_NS(EPOCH_NS($x))" if of.has_nanoseconds else "IN_UTC($x)", x=value)


def moment_text(of: Column, value: Sql) -> Sql:
    text = cast(in_utc(of, value), "TEXT")
    return sql("CASE WHEN $t LIKE '%infinity' THEN $t ELSE $t || '+00' END", t=text) if of.is_zoned else text


def holds_moments(of: Column) -> bool:
    return of.element.kind.is_moment


def packed(of: Column, value: Sql | None = None) -> Sql:
    """A column with its dates and times as text."""
    value = column(of.name) if value is None else value
    if not holds_moments(of):
        return value
    if of.kind is Kind.LIST:
        return sql(
            "LIST_TRANSFORM($list, lambda x: $text)", list=value, text=moment_text(of.element, sql("x"))
        )
    return moment_text(of, value)


def unpacked(cell: Any, of: Column) -> Any:
    """The value of a `packed` cell that `holds_moments`."""
    if isinstance(cell, str):
        return parse_moment(cell, of)
    return None if cell is None else [unpacked(each, of.element) for each in cell]
