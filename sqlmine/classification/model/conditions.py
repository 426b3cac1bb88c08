"""Conditions on one attribute, and conjunctions of them. A missing value fails every comparison."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from numbers import Number
from typing import Any, TypeAlias

from sqlglot import exp

from sqlmine.engines.base import Engine
from sqlmine.engines.queries import Node, Query, all_of, as_query, column, node
from sqlmine.sources.tables.decision_table import DecisionTable
from sqlmine.sources.values import to_text

IS_NULL, IS_NOT_NULL = "IS NULL", "IS NOT NULL"
#: Each comparison as a SQL node and as a Python function.
COMPARISONS: dict[str, tuple[type[exp.Binary], Callable[[Any, Any], bool]]] = {
    "=": (exp.EQ, operator.eq),
    "<>": (exp.NEQ, operator.ne),
    "<": (exp.LT, operator.lt),
    "<=": (exp.LTE, operator.le),
    ">": (exp.GT, operator.gt),
    ">=": (exp.GTE, operator.ge),
}
_WORDS = {"if", "then", "else", "and", "or", "not", "is", "in", "null", "true", "false", "between"}


@dataclass(frozen=True)
class Condition:
    """While learning, `attribute` is a coded column and `value` a rank. In a model they are the user's."""

    attribute: str
    operator: str
    value: Any = None

    def test(self, operand: Node) -> Node:
        if self.operator in COMPARISONS:
            return COMPARISONS[self.operator][0](this=operand, expression=node(self.value))
        is_null = exp.Is(this=operand, expression=exp.null())
        return is_null if self.operator == IS_NULL else exp.Not(this=is_null)

    def holds(self, value: object) -> bool:
        if value is None or self.operator not in COMPARISONS:
            return self.operator == (IS_NULL if value is None else IS_NOT_NULL)
        return COMPARISONS[self.operator][1](value, self.value)

    def implies(self, other: Condition) -> bool:
        """Whether this is the same condition, or a tighter bound on the same side of the same attribute."""
        if self.attribute != other.attribute or self == other:
            return self == other
        is_bound = other.operator in ("<", "<=", ">", ">=") and self.operator in (
            other.operator[0],
            f"{other.operator[0]}=",
        )
        return (is_bound or (self.operator == "=" and other.operator != "=")) and other.holds(self.value)

    def __str__(self) -> str:
        value = f" {spelt(self.value)}" if self.operator in COMPARISONS else ""
        return f"{spelt_name(self.attribute)} {self.operator}{value}"


Conjunction: TypeAlias = tuple[Condition, ...]


def tidied(conditions: Iterable[Condition]) -> Conjunction:
    """Without the conditions that others imply."""
    distinct = list(dict.fromkeys(conditions))
    return tuple(
        each for each in distinct if not any(other.implies(each) for other in distinct if other != each)
    )


#: Gives the expression for an attribute's value, by name.
ValueOf: TypeAlias = Callable[[str], Node]


class Tests:
    """Turns conjunctions into SQL. A large model repeats a few conditions, so for an engine each is rendered once."""

    def __init__(self, value_of: ValueOf, engine: Engine | None = None) -> None:
        self._value_of, self._engine, self._texts = value_of, engine, dict[Condition, str]()

    def __call__(self, conditions: Conjunction) -> Node:
        if not (self._engine and conditions):
            return all_of(each.test(self._value_of(each.attribute)) for each in conditions)
        for each in set(conditions) - self._texts.keys():
            self._texts[each] = self._engine.render(each.test(self._value_of(each.attribute)))
        return exp.Var(this=" AND ".join(self._texts[each] for each in conditions))


@lru_cache(maxsize=8192)
def covers(coded: Conjunction) -> Query:
    """The test of a rule on the coded table. Kept, because a fit asks for it again and again."""
    return as_query("covers", Tests(column)(coded))


def decoded(table: DecisionTable, conjunctions: Iterable[Conjunction]) -> list[Conjunction]:
    """Coded conjunctions in the user's names and values."""
    conjunctions = list(conjunctions)
    attributes = {each.coded: each for each in table.attributes.values()}
    used = {
        (attributes[each.attribute].index, each.value) for conditions in conjunctions for each in conditions
    }
    values = table.values([(index, rank) for index, rank in used if rank is not None])

    def decode(coded: Condition) -> Condition:
        attribute = attributes[coded.attribute]
        return replace(coded, attribute=attribute.name, value=values.get((attribute.index, coded.value)))

    return [tuple(map(decode, tidied(conditions))) for conditions in conjunctions]


def spelt(value: object) -> str:
    """A value as SQL would have it."""
    text = str(to_text(value))
    return (
        text
        if isinstance(value, Number) and "inf" not in text.lower()
        else "'{}'".format(text.replace("'", "''"))
    )


def spelt_name(name: str) -> str:
    is_plain = re.fullmatch(r"[A-Za-z_]\w*", name) and name.lower() not in _WORDS
    return name if is_plain else '"{}"'.format(name.replace('"', '""'))


def spelt_conjunction(conditions: Conjunction) -> str:
    return " AND ".join(map(str, conditions)) or "true"
