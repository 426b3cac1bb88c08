"""Dates and times in the usual spellings, where all the cells of a column allow just one reading."""

import re
from datetime import date

from sqlmine.engines.expressions import array, cast, column
from sqlmine.engines.queries import Relation, Sql, limited, query, select_all, sql
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError

_DAYS = ["%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y", "%d.%m.%y"]
_DAYS += ["%d/%m/%y", "%m/%d/%y", "%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%d-%b-%y", "%b %d, %Y", "%B %d, %Y"]
_DAYS += ["%a, %d %b %Y"]
_TIMES = ["", " %H:%M:%S", " %H:%M", " %H:%M:%S.%f", " %I:%M %p", " %I:%M:%S %p"]
_TIMES += ["T%H:%M:%S", "T%H:%M:%S.%f", "T%H:%M"]
_HOUR = "%-?[HIXc]"
_ZONED = r":\d\d(\.\d+)?( [AP]M)? ?(Z|UTC|GMT|[-+]\d\d(:?\d\d)?)$"
# A year of two digits that is further ahead than this may well be of the last century.
_YEARS_AHEAD = 10
# Most formats fail on these, and need not be tried on the rest.
_FIRST_ROWS = 1_000


def as_date(
    workspace: Workspace, cells: Relation, name: str, known: Sql, date_format: str | None
) -> Sql | None:
    """A column that does not fit the user's format may still be spelt in a usual way."""
    given, _, until = (date_format or "").partition(" until ")
    survey = query("sources/files/find_times", cells=cells, value=known, zoned=_ZONED)
    example, has_times, has_zones = workspace.fetch_row(survey)

    def parsed(cell: Sql, day: str) -> Sql:
        """A format that names a time of day is taken as it is."""
        if has_times and not re.search(_HOUR, day):
            spellings = [day + time + "%z" * has_zones for time in _TIMES]
            return sql("TRY_STRPTIME($cell, $formats)", cell=_plain(cell), formats=array(spellings))
        zoned = sql("REGEXP_REPLACE($cell, 'Z$', '+00')", cell=cell) if "%z" in day else cell
        return sql("TRY_STRPTIME($cell, $format)", cell=zoned, format=day)

    def last_years(days: list[str], rows: Relation) -> dict[str, int]:
        """Of each format that fits every cell."""
        years = [sql("YEAR($date)", date=parsed(column("cell"), day)) for day in days]
        names = [column(f"year_{position}") for position in range(len(days))]
        asked = query("sources/files/date_formats", cells=rows, value=known, years=years, names=names)
        return {day: year for day, year in zip(days, workspace.fetch_row(asked), strict=True) if year}

    def fitting_among(days: list[str]) -> dict[str, int]:
        likely = last_years(days, limited(select_all(cells), _FIRST_ROWS))
        return last_years(list(likely) or days, cells)

    if not (fitting := (given and fitting_among([given])) or fitting_among(_DAYS)):
        return None
    day, *others = fitting
    if others and any("%m" in each for each in fitting):
        raise SqlmineError(
            f"In the column {name!r}, dates such as {example!r} can be read in two ways. "
            f"Pass `date_format={day!r}` or `date_format={others[0]!r}`."
        )
    moment, this_year = parsed(known, day), date.today().year
    if "%y" in day and until:
        moment = query("sources/files/in_century", date=moment, last_year=int(until))
    elif "%y" in day and fitting[day] > this_year + _YEARS_AHEAD:
        raise SqlmineError(
            f"In the column {name!r}, the year {fitting[day] % 100} may be {fitting[day] - 100} or {fitting[day]}. "
            f"Pass `date_format='{day} until {this_year}'`, with the last year that the file may hold."
        )
    is_timed = has_times or re.search(_HOUR, day)
    is_zoned = re.search("%[zZ]", day) or (has_zones and not re.search(_HOUR, day))
    return cast(moment, "TIMESTAMPTZ" if is_zoned else "TIMESTAMP" if is_timed else "DATE")


def _plain(cell: Sql) -> Sql:
    """With its zone as an offset, and no more than microseconds."""
    for pattern, plain in (
        (r" ?(Z|UTC|GMT)$", "+00"),
        (r" ([-+]\d\d(:?\d\d)?)$", r"\1"),
        (r"(\.\d{6})\d+", r"\1"),
    ):
        cell = sql("REGEXP_REPLACE($cell, $pattern, $plain)", cell=cell, pattern=pattern, plain=plain)
    return cell
