"""Find the user's columns by name, and read their values the same way on every engine."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from sqlmine.engines.expressions import any_of, bytewise, cast, column
from sqlmine.engines.names import abbreviated, cut_short
from sqlmine.engines.queries import Sql, query, sql
from sqlmine.engines.travel import moment_text
from sqlmine.engines.types import Column, Kind
from sqlmine.errors import SqlmineError, suggest

PADDING = " \t\xa0"


def find(available: Sequence[Column], name: str, hint: str = "") -> Column:
    matches = _matches(available, name)
    if len(matches) > 1:
        raise SqlmineError(f"The source has {len(matches)} columns named {name!r}. Rename one of them.")
    if not matches:
        raise SqlmineError(
            f"There is no column {name!r}.{suggest(name, (each.name for each in available))}{hint}"
        )
    return matches[0]


def names_among(available: Sequence[Column], names: Iterable[str]) -> set[str]:
    """The names as the source spells them, less those of columns that are not there."""
    return {each.name for name in names for each in _matches(available, name)}


def _matches(available: Sequence[Column], name: str) -> list[Column]:
    """The columns of that very name, or else in any letter case, or as PostgreSQL has shortened it."""
    return (
        [each for each in available if each.name == name]
        or [each for each in available if each.name.casefold() == name.strip().casefold()]
        or [each for each in available if each.name in (abbreviated(name), cut_short(name))]
    )


def refuse_collisions(chosen: Sequence[Column], ours: Collection[str]) -> None:
    for each in chosen:
        if each.name.lower() in ours:
            raise SqlmineError(
                f"The result has a column {each.name.lower()!r} of its own. Rename yours in a SELECT."
            )


def comparable(of: Column, value: Sql | None = None) -> Sql:
    """A column's value with NaN as NULL, and with text compared byte by byte whatever its collation."""
    value = column(of.name) if value is None else value
    match of.kind:
        case Kind.TEXT:
            return bytewise(of, value)
        case Kind.DECIMAL:
            return sql("NAN_AS_NULL($value)", value=value)
        case Kind.FLOAT:
            return sql("NULLIF($value, $nan)", value=value, nan=cast("NaN", of.type))
        case Kind.LIST:
            raise SqlmineError(f"The column {of.name!r} holds lists. Pass it alone as `item`, or exclude it.")
        case _:
            return value


def plain_column(of: Column) -> Column:
    """The type that a column is learnt from: any type that is not a number, a date or a truth value is text."""
    return of if of.kind.is_number or of.has_nanoseconds else of.portable()


def plain_value(of: Column, value: Sql | None = None) -> Sql:
    plain, value = plain_column(of), column(of.name) if value is None else value
    return comparable(plain, cast(value, plain.type) if plain.kind.is_moment else value)


def is_missing(of: Column) -> Sql:
    # A bare column lets the engine answer from its statistics.
    return sql("$value IS NULL", value=comparable(of) if of.kind.is_number else column(of.name))


def as_double(of: Column, value: Sql | None = None) -> Sql:
    """The double nearest to a number as it is written. A plain cast makes 0.100000001 of a REAL 0.1."""
    number = comparable(of, value)
    return cast(cast(number, "TEXT") if of.is_single or of.kind is Kind.DECIMAL else number, "DOUBLE")


def in_days(duration: Sql) -> Sql:
    return sql("CAST(IN_SECONDS($duration) AS DOUBLE) / 86400", duration=duration)


def as_text(of: Column, value: Sql | None = None) -> Sql:
    """A column's value as text. A whole float loses its `.0`, which engines and pandas add unevenly."""
    value = column(of.name) if value is None else value
    if of.kind is Kind.FLOAT:
        return number_text(comparable(of, value))
    if of.is_zoned:
        return moment_text(of, value)
    return cast(value if of.kind is Kind.TEXT else comparable(of, value), "TEXT")


def trimmed(text: Sql, spaces: str = PADDING) -> Sql:
    ends = any_of(sql("$text LIKE $ending", text=text, ending=f"%{each}") for each in spaces)
    return query("sources/trimmed", cell=text, spaces=spaces, codes=[*map(ord, spaces)], ends_with_one=ends)


def unless_among(cell: Sql, missing: Sequence[str]) -> Sql:
    template = "CASE WHEN $cell NOT IN ($missing) THEN $cell END"
    return sql(template, cell=cell, missing=list(missing)) if missing else cell


def number_text(number: Sql) -> Sql:
    """A whole number is written as an integer."""
    return sql(
        "CASE WHEN $x = FLOOR($x) AND ABS($x) < 1e15 THEN CAST(CAST($x AS BIGINT) AS TEXT)"
        " ELSE CAST($x AS TEXT) END",
        x=number,
    )


def items_of(available: Sequence[Column], name: str) -> Column:
    """The column `item` that unnesting a list column gives."""
    return replace(find(available, name).element, name="item")


def binary_text(of: Column) -> Sql:
    """For matching the values of two sources, whose types may differ."""
    return sql('($text) COLLATE "C"', text=as_text(of))
