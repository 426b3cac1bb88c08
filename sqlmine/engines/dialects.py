"""Render trees as each engine's SQL. Nothing here needs a connection or a driver.

Every dialect spells these macros for the SQL files:

ROW_KEY(): a different integer for each row of any relation, perhaps with gaps.
IN_UTC(zoned): the time in UTC, as a plain timestamp.
NAN_AS_NULL(decimal): PostgreSQL's decimals can be NaN.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from weakref import WeakKeyDictionary

from sqlglot import exp

from sqlmine.engines.queries import Node, Query, Table, cast, enclosed, fill, is_operand, node, parse, sql

# Marks a parameter's place in a rendered template. No template holds it.
_SLOT = "\0"


@dataclass(frozen=True, eq=False)
class Dialect:
    name: str
    #: Rewrites a node that sqlglot would render wrongly or slowly for this engine.
    translate: Callable[[Node], Node]
    _texts: WeakKeyDictionary[Query, str] = field(default_factory=WeakKeyDictionary)

    def render(self, value: object, *, pretty: bool = False) -> str:
        if not isinstance(value, Query):
            return self._render_tree(node(value), pretty)
        if value not in self._texts:
            self._texts[value] = self._render_query(value)
        return self._texts[value]

    def _render_query(self, query: Query) -> str:
        """A fit runs one template thousands of times, so it and its parameters are rendered apart."""
        values = query.parameters
        shape = tuple(
            (name, len(value) if isinstance(value, list) else None) for name, value in values.items()
        )
        pieces = self._render_template(query.template, shape).split(_SLOT)
        for position in range(1, len(pieces), 2):
            name, index, role = pieces[position].split("/")
            value = values[name]
            pieces[position] = self._render_value(
                value[int(index)] if isinstance(value, list) else value, role
            )
        return "".join(pieces)

    @lru_cache(maxsize=2048)  # noqa: B019 - the dialects live as long as the module
    def _render_template(self, template: str, shape: tuple[tuple[str, int | None], ...]) -> str:
        root, lengths = exp.Paren(this=parse(template).copy()), dict(shape)
        for placeholder in list(root.find_all(exp.Placeholder)):
            length, role = lengths[placeholder.name], "operand" if is_operand(placeholder) else ""
            count = 1 if length is None else length
            slots = [
                exp.Var(this=f"{_SLOT}{placeholder.name}/{index}/{role}{_SLOT}") for index in range(count)
            ]
            fill(placeholder, slots[0] if length is None else slots)
        return self._render_tree(root.this.pop())

    def _render_value(self, value: object, role: str) -> str:
        if isinstance(value, Query):
            return f"({self.render(value)})"
        if isinstance(value, Table):
            return self._render_table(value)
        if type(value) is int:
            return str(value)
        return self._render_tree(enclosed(node(value)) if role else node(value))

    @lru_cache(maxsize=256)  # noqa: B019
    def _render_table(self, table: Table) -> str:
        return self.render(table)

    def _render_tree(self, tree: Node, pretty: bool = False) -> str:
        root = exp.Paren(this=tree)
        # Children come first, so that a rewrite sees its operands already rewritten.
        for part in reversed(list(tree.walk())):
            parent, key, index = part.parent, part.arg_key, part.index
            if (translated := self.translate(part)) is not part and parent and key:
                parent.set(key, translated, index)
        return str(root.this.pop().sql(dialect=self.name, copy=False, pretty=pretty))


def _is_rowid(part: Node) -> bool:
    """`rowid` in a SQL file: any value that tells the rows of a stored table apart."""
    return isinstance(part, exp.Column) and part.name == "rowid" and not part.this.quoted


def _nearest_type(part: Node, missing: Mapping[str, str]) -> Node:
    """A model may hold a type of the engine that fitted it."""
    if isinstance(part, exp.DataType) and (nearest := missing.get(part.sql())):
        return exp.DataType.build(nearest, dialect="duckdb")
    return part


_NO_NANOSECONDS = {"TIMESTAMP_NS": "TIMESTAMP", "TIMESTAMPTZ_NS": "TIMESTAMPTZ"}
_NO_UNBOUNDED_DECIMALS = {"DECIMAL": "DOUBLE"}


def _for_duckdb(part: Node) -> Node:
    """Orders and divisions are spelt out, since a session can change their defaults."""
    match part:
        case exp.ArrayDistinct():
            # LIST_DISTINCT builds a hash table for each list; on short ones a search is five times faster.
            return sql(
                "CASE WHEN LEN($list) > 200 THEN LIST_DISTINCT($list)"
                " ELSE LIST_FILTER($list, lambda x, i: LIST_POSITION($list, x) = i) END",
                list=part.this,
            )
        case exp.ArraySort():
            return exp.Anonymous(this="LIST_SORT", expressions=[part.this, node("ASC"), node("NULLS LAST")])
        case exp.Ordered():
            way, nulls = "DESC" if part.args.get("desc") else "ASC", part.args.get("nulls_first")
            return exp.Var(this=f"{part.this.sql('duckdb')} {way} NULLS {'FIRST' if nulls else 'LAST'}")
        case exp.Div() if not (isinstance(part.this, exp.Cast) and part.this.to.is_type("double")):
            part.set("this", cast(part.this, "DOUBLE"))
        case exp.Collate(this=exp.Cast(to=listed)) if listed.is_type("array"):
            # A list takes no COLLATE, but it does take the collation of another branch.
            return sql("""CASE WHEN FALSE THEN ['' COLLATE "C"] ELSE $list END""", list=part.this)
        case exp.Anonymous(this="ROW_KEY"):
            return sql("ROW_NUMBER() OVER ()")
        case exp.Anonymous(this="IN_UTC"):  # AT TIME ZONE would use the session's calendar
            template = (
                "CASE WHEN ISFINITE($x) THEN MAKE_TIMESTAMP(EPOCH_US($x)) ELSE CAST($x AS TIMESTAMP) END"
            )
            return sql(template, x=part.expressions[0])
        case exp.Anonymous(this="NAN_AS_NULL"):
            return node(part.expressions[0])
    return _nearest_type(part, _NO_UNBOUNDED_DECIMALS)


def _for_postgres(part: Node) -> Node:
    match part:
        case exp.ArrayDistinct():
            return sql("ARRAY(SELECT DISTINCT x FROM UNNEST($list) AS u(x) ORDER BY x)", list=part.this)
        case exp.ArraySort():
            return sql("ARRAY(SELECT x FROM UNNEST($list) AS u(x) ORDER BY x)", list=part.this)
        case exp.Transform():
            template = "CASE WHEN $list IS NOT NULL THEN ARRAY(SELECT $of_x FROM UNNEST($list) AS u(x)) END"
            return sql(template, list=part.this, of_x=part.expression.this)
        case exp.ArraySize():
            return exp.Anonymous(this="CARDINALITY", expressions=[part.this])
        case exp.IntDiv():  # DIV() would give a NUMERIC
            return exp.Div(this=part.this, expression=part.expression, typed=True)
        case exp.NullSafeEQ():
            # Arrays compare NULLs as equal, and unlike this operator they can be hashed.
            return sql("[$a] = [$b]", a=part.this, b=part.expression)
        case exp.Select():
            _unnest_in_from(part)
        case exp.Cast(this=exp.Literal() as text) if part.to.this in exp.DataType.TEMPORAL_TYPES:
            part.set("this", node(with_era(text.name)))
        case exp.Column() if _is_rowid(part):
            return exp.column("ctid", part.table)
        case exp.Anonymous(this="ROW_KEY"):
            return sql("ROW_NUMBER() OVER ()")
        case exp.Anonymous(this="IN_UTC"):
            return sql("TIMEZONE('UTC', $x)", x=part.expressions[0])
        case exp.Anonymous(this="NAN_AS_NULL"):
            return sql("NULLIF($x, 'NaN')", x=part.expressions[0])
    return _nearest_type(part, _NO_NANOSECONDS)


def with_era(moment: str) -> str:
    """ISO's year 0 is 1 BC, and PostgreSQL reads only the second."""
    early = re.fullmatch(r"(-\d+|0000)(-.*)", moment)
    return f"{1 - int(early[1]):04}{early[2]} BC" if early else moment.removeprefix("+")


def _unnest_in_from(select: exp.Select) -> None:
    """With UNNEST in PostgreSQL's select list, nothing above it runs in parallel."""
    for output in select.expressions:
        if isinstance(output.unalias(), exp.Explode):
            elements = exp.TableAlias(
                this=exp.to_identifier("_list"), columns=[exp.to_identifier("_element")]
            )
            listed = output.this.this
            is_series = isinstance(listed, exp.GenerateSeries)  # which gives rows here, and not a list
            unnest = (
                exp.Table(this=listed, alias=elements)
                if is_series
                else exp.Unnest(expressions=[listed], alias=elements)
            )
            select.append("joins", exp.Join(this=unnest, kind="CROSS"))
            output.set("this", exp.column("_element"))


def _for_spark(part: Node) -> Node:
    match part:
        case exp.Collate():  # a cast to STRING has already made the order binary
            return node(part.this)
        case exp.Literal(is_string=True):
            return _spark_text(part)
        case exp.Window(this=exp.RowNumber()) if not part.args.get("order"):
            part.set("order", exp.Order(expressions=[exp.null()]))
        case exp.Column() if _is_rowid(part):
            return _for_spark(sql("ROW_KEY()"))
        case exp.Anonymous(this="ROW_KEY"):  # a window would bring every row to one executor
            return sql("MONOTONICALLY_INCREASING_ID()")
        case exp.Anonymous(this="IN_UTC"):
            since = exp.Anonymous(this="UNIX_MICROS", expressions=part.expressions)
            start = cast("1970-01-01", "TIMESTAMP")
            return exp.Anonymous(this="TIMESTAMPADD", expressions=[exp.var("MICROSECOND"), since, start])
        case exp.Anonymous(this="NAN_AS_NULL"):
            return node(part.expressions[0])
    return _nearest_type(part, _NO_NANOSECONDS | _NO_UNBOUNDED_DECIMALS)


def _spark_text(literal: Node) -> Node:
    """Whether Spark reads escapes and expands `${variables}` depends on the session, so text has neither."""
    pieces = re.split(r"(['\\\x00-\x1f]|\$(?={))", literal.name)
    if len(pieces) == 1:
        return literal
    parts = [
        exp.Anonymous(this="CHR", expressions=[node(ord(piece))]) if position % 2 else node(piece)
        for position, piece in enumerate(pieces)
        if piece
    ]
    return exp.Anonymous(this="CONCAT", expressions=parts)


DIALECTS = {
    dialect.name: dialect
    for dialect in (
        Dialect("duckdb", _for_duckdb),
        Dialect("postgres", _for_postgres),
        Dialect("spark", _for_spark),
    )
}
