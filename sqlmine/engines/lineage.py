"""Which stored tables a query reads, through any views and functions."""

import re
from collections.abc import Callable, Collection

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from sqlmine.engines.base import Engine, Namespace
from sqlmine.engines.names import looks_like_sql, split_name
from sqlmine.engines.queries import Table

#: Gives the SQL behind those of some tables and functions that are views or the user's own, each with its schema.
type Definitions = Callable[[Collection[Table], Collection[str]], list[tuple[str, Namespace]]]

_LIKELY_TABLE = re.compile(
    r"""(?ix) (?: \b(?:from|join|only|table|pivot|unpivot)\b | [,'] ) [\s(]*
    (?= ( (?:"[^"]+"|\w+) (?:\.(?:"[^"]+"|\w+))* ) )"""
)


def tables_behind(engine: Engine, text: str, definitions: Definitions) -> set[Table]:
    """By name, since a plan leaves out any table that the optimiser can do without today."""
    tables: set[Table] = set()
    seen: set[tuple[str, Namespace]] = set()
    unread = {(text, tuple[str, ...]())}
    while unread:
        seen.add(reading := unread.pop())
        text, home = reading
        found = {
            table for parts in _mentions(text, engine.dialect) if (table := _meaning(engine, parts, home))
        }
        functions = {name.lower() for name in re.findall(r'(\w+)"?\s*\(', text)}
        unread |= set(definitions(found - tables, functions)) - seen
        tables |= found
    return tables


def _meaning(engine: Engine, parts: tuple[str, ...], home: Namespace) -> Table | None:
    """In a view, a name means a table beside the view, or else one on the search path."""
    return engine.find((*home[: max(len(home) + 1 - len(parts), 0)], *parts)) or engine.find(parts)


def _mentions(text: str, dialect: str) -> set[tuple[str, ...]]:
    """The names of the tables in a query, or in a function's body."""
    try:
        tree = None if text.startswith("BEGIN") else sqlglot.parse_one(text, read=dialect)
    except SqlglotError:
        tree = None
    if not isinstance(tree, exp.Query | exp.Create):
        runs_text = re.search(r"(?i)\bexecute\b", text)
        code = re.sub(
            r"(?s)'[^']*'|--[^\n]*|/\*.*?\*/",
            lambda part: part[0] * bool(runs_text and part[0][0] == "'"),
            text,
        )
        return {tuple(split_name(name)) for name in _LIKELY_TABLE.findall(code)}
    names = set()
    for table in tree.find_all(exp.Table):
        if isinstance(table.this, exp.Func):  # such as QUERY_TABLE('sales'), or QUERY('FROM sales')
            for argument in table.this.find_all(exp.Literal, exp.Column):
                is_query = looks_like_sql(argument.name)
                names |= _mentions(argument.name, dialect) if is_query else {tuple(split_name(argument.name))}
        elif table.name and not _is_a_cte(table):
            names.add(tuple(part.name for part in table.parts))
    return names


def _is_a_cte(table: exp.Table) -> bool:
    """A CTE hides a table of the same name, but not from those before it, nor from itself unless it recurs."""
    inner: exp.Expr = table
    while (outer := inner.parent) and not table.db:
        ctes = outer.ctes if isinstance(outer, exp.Query) and inner.arg_key != "with_" else []
        earlier = (
            outer.expressions[: (inner.index or 0) + outer.recursive] if isinstance(outer, exp.With) else []
        )
        if any(each.alias.lower() == table.name.lower() for each in (*ctes, *earlier)):
            return True
        inner = outer
    return False
