"""Which stored tables a query reads, through any views and functions."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from sqlmine.engines.queries import Table

if TYPE_CHECKING:
    from sqlmine.engines.base import Engine, Namespace


def tables_behind(engine: Engine, text: str) -> set[Table]:
    """By name, since a plan leaves out any table that the optimiser can do without today."""
    tables: set[Table] = set()
    seen: set[tuple[str, Namespace]] = set()
    unread = {(text, tuple[str, ...]())}
    while unread:
        seen.add(reading := unread.pop())
        names, functions = _mentions(reading[0], engine.dialect)
        found = {table for parts in names for table in _meanings(engine, parts, reading[1])}
        unread |= set(engine.definitions(found - tables, functions)) - seen
        tables |= found
    return tables


def _meanings(engine: Engine, parts: tuple[str, ...], home: Namespace) -> Iterator[Table]:
    """In a view, a name may mean a table beside the view, or one on the search path."""
    beside = (*home[: max(len(home) + 1 - len(parts), 0)], *parts)
    return filter(None, map(engine.find, {parts, beside}))


def _mentions(text: str, dialect: str) -> tuple[set[tuple[str, ...]], set[str]]:
    """The names of tables, and of functions. In text that is not one query, any word may be either."""
    try:
        tree = None if re.match(r"(?i)\s*(begin|declare)\b", text) else sqlglot.parse_one(text, read=dialect)
    except SqlglotError:
        tree = None
    if not isinstance(tree, exp.Query | exp.Create):
        words = re.findall(r'(?:(?:"[^"]+"|\w+)\.){0,2}(?:"[^"]+"|\w+)', text)
        names = {tuple(part.strip('"') for part in re.findall(r'"[^"]+"|\w+', word)) for word in words}
        return names, {parts[-1].lower() for parts in names}
    names, functions = set(), {call.name.lower() for call in tree.find_all(exp.Anonymous)}
    for table in tree.find_all(exp.Table):
        if isinstance(table.this, exp.Func):  # such as QUERY_TABLE('sales')
            for argument in table.this.find_all(exp.Literal, exp.Column):
                names |= _mentions(argument.name, dialect)[0]
        elif table.name and not _is_a_cte(table):
            names.add(tuple(part.name for part in table.parts))
    return names, functions


def _is_a_cte(table: exp.Table) -> bool:
    """A CTE hides a table of the same name, but not from itself or from those before it."""
    inner: exp.Expr = table
    while (outer := inner.parent) and not table.db:
        ctes = outer.ctes if isinstance(outer, exp.Query) and inner.arg_key != "with_" else []
        earlier = outer.expressions[: inner.index] if isinstance(outer, exp.With) else []
        if any(each.alias.lower() == table.name.lower() for each in (*ctes, *earlier)):
            return True
        inner = outer
    return False
