"""SQL as a template and the values of its `$parameters`. Only binder.py turns the two into text.

A template is a file in `sql/`, or else our own constant text, in DuckDB's dialect. A parameter takes a Python
value, a table or more SQL. A list repeats the output, argument, key, WHEN or JOIN that its parameter stands in:
with two words, `SELECT BIT_OR(p.$words) AS $words` has two outputs.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path

import sqlglot
from sqlglot import exp

_PACKAGE = Path(__file__).parent.parent
# A wheel carries the folder inside the package; a checkout has it beside the package.
SQL_FOLDER = _PACKAGE / "sql" if (_PACKAGE / "sql").is_dir() else _PACKAGE.parent / "sql"


class Single(float):
    """A value of a single-precision column. It is compared at that precision."""


class Stacked(tuple["Sql", ...]):
    """Queries with the same columns, to select from as one. No template has to be made for each number of them."""


@dataclass(frozen=True)
class Table:
    """A table or view, by its full name."""

    namespace: tuple[str, ...]
    name: str


@dataclass(frozen=True, eq=False)
class Sql:
    """An expression or a query. A query has the name of the `step` that it performs."""

    step: str
    template: str
    parameters: Mapping[str, object]
    #: The binder's cache, by dialect.
    texts: dict[object, str] = field(default_factory=dict, repr=False)


#: SQL that gives rows; and anything to select from.
type Query = Sql
type Relation = Table | Query


def query(name: str, /, **parameters: object) -> Query:
    """The query in `sql/<name>.sql`."""
    return _checked(name.rpartition("/")[2], _read(name), parameters, f"sql/{name}.sql")


def inline(step: str, template: str, /, **parameters: object) -> Query:
    """A query too short for a file: one with no join and no GROUP BY."""
    return _checked(step, template, parameters, template)


def sql(template: str, /, **parameters: object) -> Sql:
    """An expression."""
    return _checked("", template, parameters, template)


def _checked(step: str, template: str, parameters: Mapping[str, object], origin: str) -> Sql:
    if mismatched := _parameters(template) ^ parameters.keys():
        raise TypeError(f"{origin}: missing or unused parameters {sorted(mismatched)}")
    return Sql(step, template, parameters)


@cache
def _read(name: str) -> str:
    return (SQL_FOLDER / f"{name}.sql").read_text(encoding="utf-8")


@lru_cache(maxsize=2048)
def parse(template: str) -> exp.Expr:
    tree = sqlglot.parse_one(template, read="duckdb")
    for part in tree.walk():
        part.comments = None
        if part.args.get("kind") == "$type":  # see `cast`
            part.set("kind", exp.Placeholder(this="type"))
    return tree


@lru_cache(maxsize=2048)
def _parameters(template: str) -> set[str]:
    return {placeholder.name for placeholder in parse(template).find_all(exp.Placeholder)}


def select_all(relation: Relation, step: str = "read") -> Query:
    return inline(step, "SELECT * FROM $relation AS t", relation=relation)


def select(step: str, outputs: Iterable[object], rows: Relation) -> Query:
    return inline(step, "SELECT $outputs FROM $rows AS r", outputs=list(outputs), rows=rows)


def where(step: str, rows: Relation, test: Sql) -> Query:
    """The test knows the rows as `r`."""
    return inline(step, "SELECT * FROM $rows AS r WHERE $test", rows=rows, test=test)


def limited(rows: Query, most: int) -> Query:
    """Spark takes no limit beyond an INT. So large a one is a budget, which the rows are counted against anyway."""
    if most >= 2**31:
        return rows
    return inline(rows.step, "SELECT * FROM $rows AS t LIMIT $most", rows=rows, most=most)


def union_all(relations: Sequence[Relation]) -> Query:
    """The rows of all the relations, which have the same columns."""
    step = relations[0].step if isinstance(relations[0], Sql) else "union"
    return inline(step, "SELECT * FROM $parts AS t", parts=Stacked(map(select_all, relations)))
