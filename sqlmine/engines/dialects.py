"""What each engine needs rewritten, where sqlglot's own rendering is wrong or slow.

Nothing here needs a connection or a driver. Every dialect spells these macros for the SQL files:

ROW_KEY(): a different integer for each row of any relation, perhaps with gaps.
IN_UTC(zoned): the time in UTC, as a plain timestamp.
IN_SECONDS(interval): its length.
NAN_AS_NULL(decimal): PostgreSQL's decimals can be NaN.
"""

import re
from collections.abc import Mapping

from sqlglot import exp

from sqlmine.engines.binder import Binder
from sqlmine.engines.queries import parse


def _tree(template: str, **parts: exp.Expr) -> exp.Expr:
    return exp.replace_placeholders(parse(template), **parts)


def _is_rowid(part: exp.Expr) -> bool:
    """`rowid` in a SQL file: any value that tells the rows of a stored table apart."""
    return isinstance(part, exp.Column) and part.name == "rowid" and not part.this.quoted


def _nearest_type(part: exp.Expr, missing: Mapping[str, str]) -> exp.Expr:
    """A model may hold a type of the engine that fitted it."""
    if isinstance(part, exp.DataType) and (nearest := missing.get(part.sql())):
        return exp.DataType.build(nearest, dialect="duckdb")
    return part


_NO_NANOSECONDS = {"TIMESTAMP_NS": "TIMESTAMP", "TIMESTAMPTZ_NS": "TIMESTAMPTZ"}
_NO_UNBOUNDED_DECIMALS = {"DECIMAL": "DOUBLE"}


def _for_duckdb(part: exp.Expr) -> exp.Expr:
    """Orders and divisions are spelt out, since a session can change their defaults."""
    match part:
        case exp.ArrayAgg(this=exp.Distinct(expressions=[element])):
            # DISTINCT and LIST_DISTINCT both hash every element. On short lists a search is five times faster,
            # and on long ones a sort is up to twice as fast. The list of one sorts once, and names the result.
            return _tree(
                "CASE WHEN LEN($list) > 80 THEN LIST_TRANSFORM([LIST_SORT($list)],"
                " lambda s: LIST_FILTER(s, lambda x, i: i = 1 OR s[i - 1] <> x))[1]"
                " ELSE LIST_FILTER($list, lambda x, i: LIST_POSITION($list, x) = i) END",
                list=_tree("LIST($x)", x=element),
            )
        case exp.ArraySort():
            return exp.Anonymous(
                this="LIST_SORT", expressions=[part.this, exp.convert("ASC"), exp.convert("NULLS LAST")]
            )
        case exp.Ordered():
            way, nulls = "DESC" if part.args.get("desc") else "ASC", part.args.get("nulls_first")
            return exp.Var(this=f"{part.this.sql('duckdb')} {way} NULLS {'FIRST' if nulls else 'LAST'}")
        case exp.Div() if not (isinstance(part.this, exp.Cast) and part.this.to.is_type("double")):
            part.set("this", _tree("CAST($x AS DOUBLE)", x=part.this))
        case exp.Collate(this=exp.Cast(to=listed)) if listed.is_type("array"):
            # A list takes no COLLATE, but it does take the collation of another branch.
            return _tree("""CASE WHEN FALSE THEN ['' COLLATE "C"] ELSE $list END""", list=part.this)
        case exp.Anonymous(this="ROW_KEY"):
            return _tree("ROW_NUMBER() OVER ()")
        case exp.Anonymous(this="IN_UTC"):  # AT TIME ZONE would use the session's calendar
            template = (
                "CASE WHEN ISFINITE($x) THEN MAKE_TIMESTAMP(EPOCH_US($x)) ELSE CAST($x AS TIMESTAMP) END"
            )
            return _tree(template, x=part.expressions[0])
        case exp.Anonymous(this="IN_SECONDS"):
            return exp.Anonymous(this="EPOCH", expressions=part.expressions)
        case exp.Anonymous(this="NAN_AS_NULL"):
            return exp.convert(part.expressions[0])
    return _nearest_type(part, _NO_UNBOUNDED_DECIMALS)


def _for_postgres(part: exp.Expr) -> exp.Expr:
    match part:
        case exp.Anonymous(this="BIT_COUNT"):
            return _tree("BIT_COUNT(CAST($x AS BIT(64)))", x=part.expressions[0])
        case exp.ArraySort():
            return _tree("ARRAY(SELECT x FROM UNNEST($list) AS u(x) ORDER BY x)", list=part.this)
        case exp.Transform():
            template = "CASE WHEN $list IS NOT NULL THEN ARRAY(SELECT $of_x FROM UNNEST($list) AS u(x)) END"
            return _tree(template, list=part.this, of_x=part.expression.this)
        case exp.Anonymous(this="LIST_EXTRACT"):
            return exp.Bracket(this=part.expressions[0], expressions=part.expressions[1:], offset=1)
        case exp.ArraySize():
            return exp.Anonymous(this="CARDINALITY", expressions=[part.this])
        case exp.IntDiv():  # DIV() would give a NUMERIC
            return exp.Div(this=part.this, expression=part.expression, typed=True)
        case exp.NullSafeEQ():
            # Arrays compare NULLs as equal, and unlike this operator they can be hashed.
            return _tree("[$a] = [$b]", a=part.this, b=part.expression)
        case exp.Select():
            _unnest_in_from(part)
        case exp.Cast(this=exp.Literal() as text) if part.to.this in exp.DataType.TEMPORAL_TYPES:
            part.set("this", exp.convert(with_era(text.name)))
        case exp.Column() if _is_rowid(part):
            return exp.column("ctid", part.table)
        case exp.Anonymous(this="ROW_KEY"):
            return _tree("ROW_NUMBER() OVER ()")
        case exp.Anonymous(this="IN_UTC"):
            return _tree("TIMEZONE('UTC', $x)", x=part.expressions[0])
        case exp.Anonymous(this="IN_SECONDS"):
            return _tree("EXTRACT(EPOCH FROM $x)", x=part.expressions[0])
        case exp.Split():
            return exp.Anonymous(this="STRING_TO_ARRAY", expressions=[part.this, part.expression])
        case exp.Anonymous(this="NAN_AS_NULL"):
            return _tree("NULLIF($x, 'NaN')", x=part.expressions[0])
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


def _for_spark(part: exp.Expr) -> exp.Expr:
    match part:
        case exp.Collate():  # a cast to STRING has already made the order binary
            return exp.convert(part.this)
        case exp.ArrayAgg(this=exp.Distinct(expressions=[element])):  # DISTINCT would shuffle twice
            return exp.Anonymous(this="COLLECT_SET", expressions=[element])
        case exp.Anonymous(this="LIST_EXTRACT"):  # brackets count from 0 here
            return exp.Anonymous(this="ELEMENT_AT", expressions=part.expressions)
        case exp.Literal(is_string=True):
            return _spark_text(part)
        case exp.Window(this=exp.RowNumber()) if not (part.args.get("order") or part.alias):
            part.set("order", exp.Order(expressions=[exp.null()]))
        case exp.Column() if _is_rowid(part):
            return _for_spark(_tree("ROW_KEY()"))
        case exp.Anonymous(this="ROW_KEY"):  # a window would bring every row to one executor
            return _tree("MONOTONICALLY_INCREASING_ID()")
        case exp.Anonymous(this="IN_UTC"):
            since = exp.Anonymous(this="UNIX_MICROS", expressions=part.expressions)
            start = _tree("CAST('1970-01-01' AS TIMESTAMP)")
            return exp.Anonymous(this="TIMESTAMPADD", expressions=[exp.var("MICROSECOND"), since, start])
        case exp.Anonymous(this="IN_SECONDS"):
            return _tree("CAST(CAST($x AS INTERVAL SECOND) AS DECIMAL(38, 6))", x=part.expressions[0])
        case exp.Split():  # at a pattern, in which \Q and \E enclose plain text. Only a backslash could end that.
            pattern = "CHR(92) || 'Q' || REPLACE($x, CHR(92), CHR(92) || 'E' || REPEAT(CHR(92), 3) || 'Q')"
            return exp.Anonymous(this="SPLIT", expressions=[part.this, _tree(pattern, x=part.expression)])
        case exp.Anonymous(this="NAN_AS_NULL"):
            return exp.convert(part.expressions[0])
    return _nearest_type(
        part, _NO_NANOSECONDS | _NO_UNBOUNDED_DECIMALS | {"INTERVAL": "INTERVAL DAY TO SECOND"}
    )


def _spark_text(literal: exp.Expr) -> exp.Expr:
    """Whether Spark reads escapes and expands `${variables}` depends on the session, so text has neither."""
    pieces = re.split(r"(['\\\x00-\x1f]|\$(?={))", literal.name)
    if len(pieces) == 1:
        return literal
    parts = [
        exp.Anonymous(this="CHR", expressions=[exp.convert(ord(piece))])
        if position % 2
        else exp.convert(piece)
        for position, piece in enumerate(pieces)
        if piece
    ]
    return exp.Anonymous(this="CONCAT", expressions=parts)


DIALECTS = {
    "duckdb": Binder("duckdb", _for_duckdb),
    "postgres": Binder("postgres", _for_postgres),
    "spark": Binder("spark", _for_spark),
}
