"""Every error that sqlmine raises on purpose."""

import difflib
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

_PASSWORD = re.compile(
    r"""(?x)
    (://[^/:@\s]*:) \S* (?=@)                                        # user:password@host
    | ((?:password|pwd|token|secret|signature)\s*=\s*) (?:'(?:\\.|[^'])*'|[^\s&;']+)
    """,
    re.IGNORECASE,
)


def redact(text: str) -> str:
    """Hide the passwords in any URL or connection string within `text`."""
    return _PASSWORD.sub(lambda found: f"{found[1] or found[2]}***", text)


class SqlmineError(Exception):
    """A request that cannot be met. The message names the cause and what to do."""

    def __init__(self, message: str) -> None:
        super().__init__(redact(message))


class KeywordError(SqlmineError, TypeError):
    """A function was given an argument that it does not take, or not one that it needs."""


class BudgetError(SqlmineError):
    """A job outgrew one of its adjustable limits."""


class QueryError(SqlmineError):
    """The engine failed on a statement: `sql` is the statement, `cause` the engine's words."""

    def __init__(self, engine: str, step: str, sql: str, cause: str) -> None:
        self.engine = engine
        self.step = step
        self.sql = redact(sql)
        self.cause = redact(cause)
        summary = cause.strip().partition("\n")[0]
        super().__init__(f"{engine} failed at the step '{step}': {summary}")


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise SqlmineError(
            f'{error}. Install the extra {extra!r}: in a checkout of sqlmine, pip install ".[{extra}]".'
        ) from None


def suggest(name: str, known: Iterable[str]) -> str:
    """A sentence that points from a mistyped name to the nearest real one, or lists them."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    if nearest := difflib.get_close_matches(name.casefold(), by_folded, n=1, cutoff=0.5):
        return f" Did you mean {by_folded[nearest[0]]!r}?"
    return f" There are: {listing(list(by_folded.values()))}." if by_folded else ""


def listing(names: Sequence[object], most: int = 12) -> str:
    shown = ", ".join(repr(name) for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 'es' if noun.endswith('s') else 's'}"
