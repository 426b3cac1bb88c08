"""Numbers as people write them: with either decimal mark, thousands set apart, and a currency or percent sign."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple
from unicodedata import normalize

from sqlmine.engines.expressions import array, cast, column
from sqlmine.engines.queries import Query, Sql, inline, query, sql
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.sources.strays import MISSING, RANGE, are_nearly_all

_SPACE = r"[ \x{A0}\x{202F}]"
_CURRENCY = r"[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|kr\.?|Rs\.?|zł|Kč"
_WIDE = "".join(map(chr, range(0xFF01, 0xFF5F)))
# Its groups are what comes before a leading sign, that sign, a trailing sign, and what comes after that.
_SIGN = rf"^([-+−(]?)({_CURRENCY}){_SPACE}*|{_SPACE}*({_CURRENCY}|%)(\)?)$"


class Spelling(NamedTuple):
    """Which readings fit every cell of a column. See spellings.sql."""

    plain_integers: bool = False
    integers: bool = False
    truths: bool = False
    #: How many cells are spelt somewhat like dates, and how many different cells are not missing.
    like_dates: int = 0
    different: int = 0
    #: Digits of one length, several with a leading zero, as postcodes are.
    codes: bool = False
    has_ranges: bool = False
    #: The cells that are not missing, and those that are numbers with each decimal mark.
    cells: int = 0
    points: int = 0
    commas: int = 0
    #: Whether all are integers, if that is the decimal mark.
    whole_with_point: bool = False
    whole_with_comma: bool = False
    different_numbers: int = 0
    #: Up to three of the signs beside the numbers, with "" for none.
    units: Sequence[str] = ()
    #: The longest number that the two marks would read differently, and a cell such as NA.
    doubtful: str | None = None
    missing_mark: str | None = None
    #: Two labels that differ only in case, a full stop or how Unicode spells them.
    lookalikes: Sequence[str] | None = None

    @property
    def marks(self) -> list[str]:
        """The decimal marks that make a number of every cell."""
        return [mark for mark, fit in ((".", self.points), (",", self.commas)) if 0 < fit == self.cells]

    @property
    def signs(self) -> list[str]:
        return [*filter(None, self.units)]

    @property
    def is_nearly_numbers(self) -> bool:
        strays = 0 if self.codes else self.cells - max(self.points, self.commas)
        return are_nearly_all(self.different_numbers, self.cells, strays, has_ranges=self.has_ranges)


def spellings_of(workspace: Workspace, cells: Query, shown: Collection[str]) -> dict[str, Spelling]:
    """`cells` has the `name` of a column and one `cell` of it in each row."""
    form = {
        "range": RANGE,
        "shown": cast(array(sorted(shown)), "TEXT[]"),
        "wide": _WIDE,
        "narrow": normalize("NFKC", _WIDE),
    }
    asked = query("sources/files/spellings", readings=_readings(cells), **form)
    return {name: Spelling(*facts) for name, *facts in workspace.fetch(asked)}


def strays_of(workspace: Workspace, cells: Query, spelling: Spelling) -> set[str]:
    is_a_number = column("has_point" if spelling.points >= spelling.commas else "has_comma")
    template = "SELECT cell FROM $readings AS r WHERE is_known AND NOT $is_a_number"
    asked = inline("strays", template, readings=_readings(cells), is_a_number=is_a_number)
    return {cell for (cell,) in workspace.fetch(asked)}


def _readings(cells: Query) -> Query:
    patterns = {"point": _pattern(mark=".", thousands=","), "comma": _pattern(mark=",", thousands=".")}
    bare = _bare(column("cell"))
    return query("sources/files/readings", cells=cells, missing=MISSING, bare=bare, sign=_SIGN, **patterns)


def _pattern(mark: str, thousands: str) -> str:
    # A leading zero or more digits than a double holds make a code, such as a postcode, and not a number.
    apart = rf"[{thousands} '\x{{2019}}\x{{A0}}\x{{202F}}]"
    in_lakhs = r"|[1-9]\d?(,\d\d)+,\d{3}" * (thousands == ",")
    whole = rf"(0|[1-9]\d{{0,14}}|[1-9]\d{{0,2}}({apart}\d{{3}})+{in_lakhs})"
    return rf"[-+]?({whole}([{mark}]\d*)?|[{mark}]\d+)([eE][-+]?\d+)?|(?i:[-+]?inf(inity)?)"


def _bare(cell: Sql) -> Sql:
    return query("sources/files/bare_number", cell=cell, sign=_SIGN)


def decimal_mark(spellings: Collection[Spelling], delimiter: str) -> str | None:
    """The mark that the file's unmistakable columns use, if they agree.

    Between commas, `€12,345` is unmistakable too; but `€1,659` may be the price of fuel.
    """
    marks = {each.marks[0] for each in spellings if len(each.marks) == 1}
    doubts = [each.doubtful for each in spellings if each.doubtful and each.marks]
    if (
        not marks
        and delimiter == ","
        and doubts
        and all(re.fullmatch(r"-?[^\w\s,+-]\d\d+,\d+", each) for each in doubts)
    ):
        return "."
    return marks.pop() if len(marks) == 1 else None


def as_number(name: str, known: Sql, spelling: Spelling, decimal: str | None) -> Sql:
    """A percentage is the number before its sign."""
    units = spelling.units if "%" in spelling.signs else spelling.signs
    if len(units) > 1:
        first, second = (f"with {unit!r}" if unit else "with no sign" for unit in units[:2])
        raise SqlmineError(
            f"The column {name!r} has numbers {first} and {second}, which cannot be compared. "
            f"Write them in one unit. If they are labels, pass `categorical={name!r}`."
        )
    if spelling.marks[1:] and decimal is None and spelling.doubtful:
        raise SqlmineError(
            f"In the column {name!r}, the {'comma' if ',' in spelling.doubtful else 'point'} in "
            f"{spelling.doubtful!r} may mark decimals or thousands. Pass `decimal=','` or `decimal='.'`."
        )
    mark = decimal if decimal and spelling.marks[1:] else spelling.marks[0]
    digits = sql("REGEXP_REPLACE($bare, $others, '', 'g')", bare=_bare(known), others=rf"[^-+\w{mark}]")
    is_whole = spelling.whole_with_point if mark == "." else spelling.whole_with_comma
    kind = "BIGINT" if is_whole else "DOUBLE"
    number = cast(sql("REPLACE($digits, ',', '.')", digits=digits), kind)
    # Most cells need none of those patterns, which are slow.
    return (
        sql(f"COALESCE(TRY_CAST($cell AS {kind}), $number)", cell=known, number=number)
        if mark == "."
        else number
    )
