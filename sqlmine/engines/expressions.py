"""The expressions that vary too much for a file: names, casts, and any number of terms or branches."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from sqlglot import exp

from sqlmine.engines.queries import Sql, sql
from sqlmine.engines.types import Column, Kind


def constant(value: object) -> Sql:
    return value if isinstance(value, Sql) else sql("$value", value=value)


@lru_cache(maxsize=8192)
def column(name: str, table: str | None = None) -> Sql:
    """Any name, quoted. It serves as an alias too."""
    return constant(exp.Column(this=exp.to_identifier(name, quoted=True), table=exp.to_identifier(table)))


def columns(names: Iterable[str], table: str | None = None) -> list[Sql]:
    return [column(name, table) for name in names]


def named(value: object, name: str) -> Sql:
    return sql("$value AS $name", value=value, name=column(name))


def array(elements: Iterable[object]) -> Sql:
    return sql("[$elements]", elements=list(elements))


def cast(value: object, to: str | exp.DataType) -> Sql:
    """To a type that we name, or to that of a user's column."""
    if isinstance(to, str):
        return sql(f"CAST($value AS {to})", value=value)
    # The parser takes no bare parameter for a type.
    return sql('CAST($value AS "$type")', value=value, type=to)


def bytewise(of: Column, value: Sql | None = None) -> Sql:
    """A column whose text, alone or in a list, is compared byte by byte whatever its collation."""
    value = value or column(of.name)
    if of.element.kind is not Kind.TEXT:
        return value
    return sql(f'CAST($value AS {"TEXT[]" if of.kind is Kind.LIST else "TEXT"}) COLLATE "C"', value=value)


def combined(operator: str, operands: Sequence[object]) -> Sql:
    """`a + b + ...` as a shallow tree, since parsers limit an expression's depth."""
    if not (middle := len(operands) // 2):
        return constant(operands[0])
    return sql(
        f"$a {operator} $b", a=combined(operator, operands[:middle]), b=combined(operator, operands[middle:])
    )


def all_of(predicates: Iterable[Sql]) -> Sql:
    return combined("AND", [*predicates] or [True])


def any_of(predicates: Iterable[Sql]) -> Sql:
    return combined("OR", [*predicates] or [False])


def fails(predicate: Sql) -> Sql:
    """False or unknown: a missing value fails every comparison."""
    return sql("NOT COALESCE($predicate, FALSE)", predicate=predicate)


def case(branches: Iterable[tuple[Sql, object]], default: object = None) -> Sql:
    """The value of the first branch whose test holds."""
    if not (pairs := list(branches)):
        return constant(default)
    tests, values = map(list, zip(*pairs, strict=True))
    return sql("CASE WHEN $tests THEN $values ELSE $default END", tests=tests, values=values, default=default)


def first_true(tests: Sequence[Sql]) -> Sql:
    """The position of the first test that holds, or else their number."""
    return case(((test, position) for position, test in enumerate(tests)), len(tests))
