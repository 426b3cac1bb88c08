"""Load the `.sql` files and fill their `$parameters` with tree nodes, never with text."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from decimal import Decimal
from fractions import Fraction
from functools import cache, lru_cache
from pathlib import Path
from typing import TypeAlias

import sqlglot
from sqlglot import exp

from sqlmine.engines.moments import Moment
from sqlmine.engines.types import Column, Kind

Node: TypeAlias = exp.Expr

_BIGINT = 2**63 - 1
_PACKAGE = Path(__file__).parent.parent
# A wheel carries the folder inside the package; a checkout has it beside the package.
SQL_FOLDER = _PACKAGE / "sql" if (_PACKAGE / "sql").is_dir() else _PACKAGE.parent / "sql"


class Single(float):
    """A value of a single-precision column. It is compared at that precision."""


@dataclass(frozen=True)
class Table:
    """A table or view, by its full name."""

    namespace: tuple[str, ...]
    name: str

    def node(self) -> exp.Table:
        parts = [identifier(part) for part in (self.name, *reversed(self.namespace))]
        return exp.Table(**dict(zip(("this", "db", "catalog"), parts, strict=False)))


@dataclass(frozen=True, eq=False)
class Query:
    """A template with its parameters, and the name of the step that it performs."""

    step: str
    template: str
    parameters: Mapping[str, object]

    def tree(self) -> Node:
        root = exp.Paren(this=parse(self.template).copy())
        for placeholder in list(root.find_all(exp.Placeholder)):
            fill(placeholder, self.parameters[placeholder.name])
        tree: Node = root.this.pop()
        return tree


def query(name: str, /, **parameters: object) -> Query:
    """The query in `sql/<name>.sql`, with its parameters."""
    return _checked(name.rpartition("/")[2], _read(name), parameters, f"sql/{name}.sql")


def inline(step: str, template: str, /, **parameters: object) -> Query:
    """A query too short for a file. The template is our own constant text."""
    return _checked(step, template, parameters, template)


def sql(template: str, /, **parameters: object) -> Node:
    """An expression that varies too much for a file. The template is our own constant text."""
    return inline("", template, **parameters).tree()


def as_query(step: str, tree: Node) -> Query:
    return inline(step, "$tree", tree=tree)


def select_all(relation: Table | Query, step: str = "read") -> Query:
    return inline(step, "SELECT * FROM $relation AS t", relation=relation)


def limited(rows: Query, most: int) -> Query:
    return inline(rows.step, "SELECT * FROM $rows AS t LIMIT $most", rows=rows, most=most)


def chained(step: str, separator: str, each: str, parts: Sequence[object]) -> Query:
    """The template `each` once for every part, which it calls `$part`. Parts keep their rendered text."""
    parameters = {f"part_{position}": part for position, part in enumerate(parts)}
    return inline(
        step, separator.join(each.replace("$part", f"${name}") for name in parameters), **parameters
    )


def first_true(tests: Sequence[Query]) -> Query:
    """The position of the first test that holds, or else their number."""
    branches = "".join(f" WHEN $test_{position} THEN {position}" for position in range(len(tests)))
    parameters = {f"test_{position}": test for position, test in enumerate(tests)}
    return inline("first_true", f"CASE{branches} ELSE {len(tests)} END" if tests else "0", **parameters)


def union_all(relations: Sequence[Table | Query]) -> Query:
    """The rows of all the relations, which have the same columns."""
    step = relations[0].step if isinstance(relations[0], Query) else "union"
    return chained(step, " UNION ALL ", "SELECT * FROM $part AS t", relations)


def identifier(name: str) -> exp.Identifier:
    return exp.Identifier(this=name, quoted=True)


def column(name: str, table: str | None = None) -> exp.Column:
    return exp.Column(this=identifier(name), table=table and exp.Identifier(this=table, quoted=False))


def columns(names: Iterable[str], table: str | None = None) -> list[Node]:
    return [column(name, table) for name in names]


def named(value: object, name: str) -> Node:
    return exp.Alias(this=node(value), alias=identifier(name))


def cast(value: object, to: str | exp.DataType) -> Node:
    return exp.Cast(this=node(value), to=(_type_named(to) if isinstance(to, str) else to).copy())


@cache
def _type_named(name: str) -> exp.DataType:
    return exp.DataType.build(name, dialect="duckdb", udt=True)


def bytewise(of: Column, value: Node | None = None) -> Node:
    """A column whose text, alone or in a list, is compared byte by byte whatever its collation."""
    value = column(of.name) if value is None else value
    if of.element.kind is not Kind.TEXT:
        return value
    return sql('$text COLLATE "C"', text=cast(value, "TEXT[]" if of.kind is Kind.LIST else "TEXT"))


def all_of(predicates: Iterable[Node]) -> Node:
    return balanced(exp.And, list(predicates) or [exp.true()])


def any_of(predicates: Iterable[Node]) -> Node:
    return balanced(exp.Or, list(predicates) or [exp.false()])


def balanced(operator: type[exp.Binary], operands: list[Node]) -> Node:
    """Join the operands in a shallow tree, since parsers limit an expression's depth."""

    def side(part: list[Node]) -> Node:
        tree = balanced(operator, part)
        if issubclass(operator, exp.Connector):  # parsers flatten these, so they read better bare
            return enclosed(tree) if isinstance(tree, exp.Connector) and type(tree) is not operator else tree
        return enclosed(tree)

    middle = len(operands) // 2
    return (
        operator(this=side(operands[:middle]), expression=side(operands[middle:]))
        if middle
        else node(operands[0])
    )


def fails(predicate: Node | Query) -> Query:
    """False or unknown: a missing value fails every comparison."""
    return inline("fails", "NOT COALESCE($predicate, FALSE)", predicate=predicate)


def case(branches: Iterable[tuple[Node, object]], default: object = None) -> Node:
    """The value of the first branch whose condition holds."""
    ifs = [exp.If(this=condition.copy(), true=node(value)) for condition, value in branches]
    return exp.Case(ifs=ifs, default=node(default)) if ifs else node(default)


def at_least(numerator: Node, denominator: Node, threshold: Fraction) -> Node:
    """`numerator / denominator >= threshold`, compared in integers."""
    p, q = bounded(threshold).as_integer_ratio()
    return cross_multiplied(numerator, denominator, p, q)


def cross_multiplied(numerator: Node, denominator: Node, p: object, q: object) -> Node:
    a, b, c, d = (cast(term, "DECIMAL(38, 0)") for term in (numerator, q, denominator, p))
    return sql("$a * $b >= $c * $d", a=a, b=b, c=c, d=d)


def bounded(threshold: Fraction) -> Fraction:
    """The least ratio of two BIGINTs that reaches a threshold. The same ratios reach both, and this one's terms
    can multiply a count in 38 digits."""
    threshold = min(threshold, Fraction(_BIGINT))
    if (nearest := threshold.limit_denominator(_BIGINT)) >= threshold:
        return nearest
    p, q = nearest.as_integer_ratio()
    s = _BIGINT - (_BIGINT + pow(p, -1, q)) % q  # the next in the Farey sequence, r / s, has rq - ps = 1
    return Fraction((p * s + 1) // q, s)


def node(value: object) -> Node:
    """A fresh tree for a table, a query, another tree or a Python value."""
    match value:
        case exp.Expr():
            return value.copy()
        case Table():
            return value.node()
        case Query():
            return exp.Subquery(this=value.tree())
        case float():
            # Typed text is the one spelling that every engine reads as this very double.
            text = repr(float(value)) if math.isfinite(value) else str(Decimal(value))
            return cast(text, "FLOAT" if isinstance(value, Single) else "DOUBLE")
        case Decimal() if not value.is_finite():
            return cast(str(value), exp.DataType(this=exp.DataType.Type.DECIMAL))
        case Decimal():
            return exp.Literal.number(format(value, "f"))
        case Moment():
            return cast(str(value), value.type_name)
        case datetime():
            return cast(value.isoformat(" "), "TIMESTAMPTZ" if value.tzinfo else "TIMESTAMP")
        case date() | time():
            return cast(value.isoformat(), "DATE" if isinstance(value, date) else "TIME")
        case list():
            return exp.Array(expressions=[node(element) for element in value])
        case _:
            return exp.convert(value)


def _checked(step: str, template: str, parameters: Mapping[str, object], origin: str) -> Query:
    if mismatched := _parameters(template) ^ parameters.keys():
        raise TypeError(f"{origin}: missing or unused parameters {sorted(mismatched)}")
    return Query(step, template, parameters)


@cache
def _read(name: str) -> str:
    return (SQL_FOLDER / f"{name}.sql").read_text(encoding="utf-8")


@lru_cache(maxsize=2048)
def parse(template: str) -> Node:
    tree = sqlglot.parse_one(template, read="duckdb")
    for part in tree.walk():
        part.comments = None
    return tree


@lru_cache(maxsize=2048)
def _parameters(template: str) -> set[str]:
    return {placeholder.name for placeholder in parse(template).find_all(exp.Placeholder)}


def fill(placeholder: exp.Placeholder, value: object) -> None:
    """Put a value in a parameter's place. A list puts in each of its elements."""
    parent = placeholder.parent
    if isinstance(parent, exp.Table) and isinstance(value, Table | Query):
        relation = node(value)
        relation.set("alias", parent.args.get("alias"))
        parent.replace(relation)
    elif isinstance(value, list) and isinstance(parent, exp.Ordered):
        parent.replace([exp.Ordered(**{**parent.args, "this": node(key)}) for key in value])
    elif isinstance(value, list):
        placeholder.replace([node(element) for element in value])
    else:
        placeholder.replace(enclosed(node(value)) if is_operand(placeholder) else node(value))


def is_operand(part: Node) -> bool:
    return isinstance(part.parent, exp.Binary | exp.Unary | exp.Predicate) and not isinstance(
        part.parent, exp.Paren
    )


def enclosed(operand: Node) -> Node:
    return exp.Paren(this=operand) if isinstance(operand, exp.Binary | exp.Not | exp.Predicate) else operand
