"""Conditions on one attribute, and conjunctions of them. A missing value fails every comparison."""

import operator
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from numbers import Number
from typing import Any

from sqlmine.engines.expressions import all_of, column
from sqlmine.engines.queries import Sql, sql
from sqlmine.sources.values import to_text

IS_NULL, IS_NOT_NULL, IN = "IS NULL", "IS NOT NULL", "IN"
COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "=": operator.eq,
    "<>": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_WORDS = {"if", "then", "else", "and", "or", "not", "is", "in", "null", "true", "false", "between"}


@dataclass(frozen=True)
class Condition:
    """While learning, `attribute` is a coded column and `value` a rank. In a model they are the user's.

    The value of IN is a frozenset of two or more: see `among`.
    """

    attribute: str
    operator: str
    value: Any = None

    @classmethod
    def among(cls, attribute: str, labels: Iterable[Any]) -> Condition:
        first, *others = distinct = frozenset(labels)
        return cls(attribute, IN, distinct) if others else cls(attribute, "=", first)

    @property
    def values(self) -> list[Any]:
        return sorted(self.value) if self.operator == IN else [self.value] * (self.value is not None)

    def converted(self, attribute: str, convert: Callable[[Any], Any]) -> Condition:
        """The same test under another name, with each of its values converted."""
        values = list(map(convert, self.values))
        if self.operator == IN:
            return Condition.among(attribute, values)
        return Condition(attribute, self.operator, *values)

    def test(self, operand: Sql) -> Sql:
        if self.operator == IN:
            return sql("$x IN ($labels)", x=operand, labels=tuple(self.values))
        if self.operator in COMPARISONS:
            return sql(f"$x {self.operator} $value", x=operand, value=self.value)
        return sql("$x IS NULL" if self.operator == IS_NULL else "NOT $x IS NULL", x=operand)

    def holds(self, value: object) -> bool:
        if value is None or self.value is None:
            return self.operator == (IS_NULL if value is None else IS_NOT_NULL)
        return value in self.value if self.operator == IN else COMPARISONS[self.operator](value, self.value)

    def implies(self, other: Condition) -> bool:
        """Whether this is the same condition, a tighter bound on the same side, or only values that the other takes."""
        if self.attribute != other.attribute or self == other:
            return self == other
        is_bound = other.operator in ("<", "<=", ">", ">=") and self.operator in (
            other.operator[0],
            f"{other.operator[0]}=",
        )
        return (is_bound or self.operator in ("=", IN)) and all(map(other.holds, self.values))

    def __str__(self) -> str:
        values = ", ".join(map(spelt, self.values))
        operand = f"({values})" if self.operator == IN else values
        return f"{spelt_name(self.attribute)} {self.operator} {operand}".rstrip()


type Conjunction = tuple[Condition, ...]


def tidied(conditions: Iterable[Condition]) -> Conjunction:
    """Without the conditions that others imply."""
    distinct = list(dict.fromkeys(conditions))
    return tuple(
        each for each in distinct if not any(other.implies(each) for other in distinct if other != each)
    )


class Tests:
    """Turns conjunctions into SQL over each attribute's expression. A large model repeats a few conditions."""

    def __init__(self, values: Mapping[str, Sql]) -> None:
        self._test = cache(lambda condition: condition.test(values[condition.attribute]))

    def __call__(self, conditions: Conjunction) -> Sql:
        return all_of(map(self._test, conditions))


@lru_cache(maxsize=8192)
def covers(coded: Conjunction) -> Sql:
    """The test of a rule on the coded table. Kept, because a fit asks for it again and again."""
    return all_of(each.test(column(each.attribute)) for each in coded)


def spelt(value: object) -> str:
    """A value as SQL would have it."""
    text = str(to_text(value))
    is_bare = isinstance(value, Number) and "inf" not in text.lower()
    return text if is_bare else "'{}'".format(text.replace("'", "''"))


def spelt_name(name: str) -> str:
    is_plain = re.fullmatch(r"[A-Za-z_]\w*", name) and name.lower() not in _WORDS
    return name if is_plain else '"{}"'.format(name.replace('"', '""'))


def spelt_conjunction(conditions: Conjunction, set_names: Mapping[Condition, str] | None = None) -> str:
    named = set_names or {}
    tests = (
        f"{spelt_name(each.attribute)} IN {named[each]}" if each in named else str(each)
        for each in conditions
    )
    return " AND ".join(tests) or "true"
