"""Read the names and the SQL that users type."""

import re
import zlib

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError
from sqlglot.tokenizer_core import TokenType

from sqlmine.engines.expressions import constant
from sqlmine.engines.queries import Query, Sql
from sqlmine.errors import SqlmineError

_PART = r'"(?:[^"]|"")+"|`(?:[^`]|``)+`|[^.]+'
_QUERY_START = re.compile(
    r"(?is)(?:\s|\(|--[^\n]*\n|/\*.*?\*/)*+"
    r"(?:select|with|from|values|table|pivot|unpivot|insert|update|delete|merge|create|drop|alter|truncate)"
    r"[\s(*]"
)
_WRITES = (exp.DML, exp.DDL, exp.Into, exp.Lock, exp.Command, exp.Drop, exp.Alter)
SCRATCH_PREFIX = "sqlmine_"
#: PostgreSQL cuts every name to this length.
NAME_BYTES = 63


def cut_short(name: str, length: int = NAME_BYTES) -> str:
    return name.encode()[:length].decode(errors="ignore")


def abbreviated(name: str) -> str:
    """A name that PostgreSQL keeps whole, and that differs for long names that start alike."""
    if name == cut_short(name):
        return name
    return f"{cut_short(name, NAME_BYTES - 9)}_{zlib.crc32(name.encode()):08x}"


def split_name(text: str) -> list[str]:
    """The parts of `schema.table`. A part that holds a dot is written in double quotes."""
    if not re.fullmatch(rf"(?:{_PART})(?:\.(?:{_PART})){{0,2}}", text):
        return [text]
    return [_unquoted(part) for part in re.findall(rf"({_PART})(?:\.|$)", text)]


def _unquoted(part: str) -> str:
    quote = part[0]
    is_quoted = quote in '"`' and len(part) > 2 and part.endswith(quote)
    return part[1:-1].replace(quote * 2, quote) if is_quoted else part


def looks_like_sql(text: str) -> bool:
    return bool(_QUERY_START.match(text))


def users_query(text: str, dialect: str) -> Query:
    """Check that `text` is one query that only reads, and return it verbatim."""
    _parse_one(text, dialect, "The source must be exactly one SELECT", (exp.Query, exp.Values, exp.Pivot))
    return _verbatim(text, dialect)


def users_expression(keyword: str, text: str, dialect: str) -> tuple[Sql, list[str]]:
    """Check that `text` is one expression. Return it verbatim, and the columns that it names outside subqueries."""
    tree = _parse_one(text, dialect, f"`{keyword}` must be exactly one SQL expression", (exp.Condition,))
    return _verbatim(text, dialect), [
        each.name for each in tree.find_all(exp.Column) if not each.find_ancestor(exp.Query)
    ]


def _parse_one(text: str, dialect: str, rule: str, allowed: tuple[type[exp.Expr], ...]) -> exp.Expr:
    try:
        trees = [
            tree for tree in sqlglot.parse(text, read=dialect) if tree and not isinstance(tree, exp.Semicolon)
        ]
    except SqlglotError as error:
        reason = str(error).partition("\n")[0]
        raise SqlmineError(f"{rule}, but it does not parse: {reason}") from None
    if len(trees) != 1:
        raise SqlmineError(f"{rule}, but it holds {len(trees)} statements.")
    if not isinstance(trees[0], allowed) or any(isinstance(part, _WRITES) for part in trees[0].walk()):
        raise SqlmineError(f"{rule} that changes nothing.")
    return trees[0]


def _verbatim(text: str, dialect: str) -> Sql:
    """The user's own words, since rendering a tree can change them; less outer comments and semicolons."""
    tokens = [
        token for token in sqlglot.tokenize(text, read=dialect) if token.token_type != TokenType.SEMICOLON
    ]
    return constant(exp.Var(this=f"({text[tokens[0].start : tokens[-1].end + 1]})"))
