"""The one way from a template and its parameters to text.

A fit runs one template thousands of times. So sqlglot renders it once for each dialect, with a slot for each
parameter, and renders the values apart. A user's name or value is only ever an identifier or a literal.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date, datetime, time
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

import sqlglot
from sqlglot import Generator, exp

from sqlmine.engines.moments import Moment
from sqlmine.engines.queries import Single, Sql, Stacked, Table, parse
from sqlmine.engines.types import type_named

# Goes around a slot in a rendered template. No template holds it.
_MARK = "\0"


class _Slot(NamedTuple):
    parameter: str
    #: Which element, if the parameter is a list.
    position: int | None
    #: The operator that it is an operand of, as sqlglot's key, or "".
    operator: str


@dataclass(frozen=True, eq=False)
class Binder:
    dialect: str
    #: Rewrites a node that sqlglot would render wrongly or slowly for this engine.
    translate: Callable[[exp.Expr], exp.Expr]

    def render(self, value: object) -> str:
        if isinstance(value, Sql):
            if self not in value.texts:
                value.texts[self] = self._bound(value.template, value.parameters)
            return value.texts[self]
        if isinstance(value, Stacked):
            return f"({' UNION ALL '.join(map(self.render, value))})"
        if isinstance(value, tuple):  # a row of VALUES, or what follows IN
            return ", ".join(map(self.render, value))
        if isinstance(value, Table):
            return self._table(value)
        return str(value) if type(value) is int else self._text(_literal(value))

    def _bound(self, template: str, parameters: Mapping[str, Any]) -> str:
        def filled(slot: _Slot) -> str:
            value = parameters[slot.parameter]
            value = value if slot.position is None else value[slot.position]
            is_enclosed = isinstance(value, Sql) and _needs_brackets(value.template, slot.operator)
            # A minus before a negative number would start a comment.
            return f"({self.render(value)})" if is_enclosed or slot.operator == "neg" else self.render(value)

        lengths = tuple((name, len(value)) for name, value in parameters.items() if isinstance(value, list))
        return "".join(
            [each if isinstance(each, str) else filled(each) for each in self._pieces(template, lengths)]
        )

    @lru_cache(maxsize=2048)  # noqa: B019 - the binders live as long as the module
    def _pieces(self, template: str, lengths: tuple[tuple[str, int], ...]) -> list[str | _Slot]:
        def slot(name: str, position: str, operator: str) -> _Slot:
            return _Slot(name, int(position) if position else None, operator)

        pieces = self._text(_with_slots(template, dict(lengths))).split(_MARK)
        return [slot(*piece.split("/")) if number % 2 else piece for number, piece in enumerate(pieces)]

    @lru_cache(maxsize=256)  # noqa: B019
    def _table(self, table: Table) -> str:
        parts = [exp.to_identifier(part, quoted=True) for part in (table.name, *reversed(table.namespace))]
        return self._text(exp.Table(**dict(zip(("this", "db", "catalog"), parts, strict=False))))

    def _text(self, tree: exp.Expr) -> str:
        root = exp.Paren(this=tree)
        # Children come first, so that a rewrite sees its operands already rewritten.
        for part in reversed(list(tree.walk())):
            parent, key, index = part.parent, part.arg_key, part.index
            if (translated := self.translate(part)) is not part and parent and key:
                parent.set(key, translated, index)
        return str(root.this.pop().sql(dialect=self.dialect, copy=False))


def laid_out(text: str, dialect: str) -> str:
    """The same SQL on several lines, for a person."""
    if Generator.SENTINEL_LINE_BREAK in text:  # in a label, which sqlglot would change
        return text
    return sqlglot.transpile(text, dialect, dialect, pretty=True)[0]


def _with_slots(template: str, lengths: Mapping[str, int]) -> exp.Expr:
    root, repeated = exp.Paren(this=parse(template).copy()), {}
    for placeholder in list(root.find_all(exp.Placeholder)):
        name, parent = placeholder.name, placeholder.parent
        is_operand = isinstance(parent, exp.Binary | exp.Unary | exp.Predicate) and not isinstance(
            parent, exp.Paren
        )
        operator = parent.key if parent and is_operand else ""
        slot = placeholder.replace(exp.Var(this=f"{_MARK}{name}/{'#' * (name in lengths)}/{operator}{_MARK}"))
        if name in lengths:
            element = _element_around(slot)
            repeated[id(element)] = element, lengths[name]
    for element, length in repeated.values():
        element.replace([_numbered(element.copy(), position) for position in range(length)])
    tree: exp.Expr = root.this.pop()
    return tree


def _element_around(part: exp.Expr) -> exp.Expr:
    """The nearest thing that SQL takes a list of. In VALUES that is a row, not a cell."""
    while part.parent and (part.index is None or isinstance(part.parent, exp.Tuple)):
        part = part.parent
    return part


def _numbered(element: exp.Expr, position: int) -> exp.Expr:
    for slot in element.find_all(exp.Var):
        slot.set("this", slot.name.replace("#", str(position)))
    return element


@lru_cache(maxsize=2048)
def _needs_brackets(template: str, operator: str) -> bool:
    root = parse(template)
    if isinstance(root, exp.Query):
        return True
    if operator in ("and", "or"):  # parsers flatten these, so they go bare
        return isinstance(root, exp.Connector) and root.key != operator
    return bool(operator) and isinstance(root, exp.Binary | exp.Not | exp.Predicate) and root.key != "collate"


def _literal(value: object) -> exp.Expr:
    def typed_text(text: str, type_name: str) -> exp.Expr:
        return exp.Cast(this=exp.Literal.string(text), to=type_named(type_name).copy())

    match value:
        case exp.Expr():
            return value.copy()
        case float():
            # Typed text is the one spelling that every engine reads as this very double.
            text = repr(float(value)) if math.isfinite(value) else str(Decimal(value))
            return typed_text(text, "FLOAT" if isinstance(value, Single) else "DOUBLE")
        case Decimal():
            return (
                exp.Literal.number(format(value, "f"))
                if value.is_finite()
                else typed_text(str(value), "DECIMAL")
            )
        case Moment():
            return typed_text(str(value), value.type_name)
        case datetime():
            return typed_text(value.isoformat(" "), "TIMESTAMPTZ" if value.tzinfo else "TIMESTAMP")
        case date() | time():
            return typed_text(value.isoformat(), "DATE" if isinstance(value, date) else "TIME")
        case dict():
            pairs = [
                exp.PropertyEQ(this=_literal(key), expression=_literal(each)) for key, each in value.items()
            ]
            return exp.Struct(expressions=pairs)
        case _:
            return exp.convert(value)
