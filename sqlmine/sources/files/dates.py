"""Dates and times in the usual spellings, where all the cells of a column allow just one reading."""

import re
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from sqlmine.engines.expressions import array, cast, column
from sqlmine.engines.queries import Relation, Sql, limited, query, select, select_all, sql
from sqlmine.engines.workspace import Workspace
from sqlmine.errors import SqlmineError

_DAYS = ["%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y", "%d.%m.%y"]
_DAYS += ["%d/%m/%y", "%m/%d/%y", "%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%d-%b-%y", "%b %d, %Y", "%B %d, %Y"]
_DAYS += ["%a, %d %b %Y"]
_TIMES = ["", " %H:%M:%S", " %H:%M", " %H:%M:%S.%f", " %I:%M %p", " %I:%M:%S %p"]
_TIMES += ["T%H:%M:%S", "T%H:%M:%S.%f", "T%H:%M"]
_HOUR = "%-?[HIXc]"
_ZONED = r":\d\d(\.\d+)?( [AP]M)? ?(Z|UTC|GMT|[-+]\d\d(:?\d\d)?)$"
# Such as 3.8.1, though %y would take one digit for a year.
_VERSION = r"^\d+\W\d+\W\d$"
# A year of two digits that is further ahead than this may well be of the last century.
_YEARS_AHEAD = 10
# Most formats fail on these, and need not be tried on the rest.
_FIRST_ROWS = 1_000


@dataclass(frozen=True)
class Dates:
    """One column of `cells`, whose text is `known`."""

    workspace: Workspace
    cells: Relation
    name: str
    known: Sql
    date_format: str | None

    def as_given(self, *, are_numbers: bool) -> Sql | None:
        """Numbers must be just what the format would write, with a whole year and a month."""
        given = self._given
        could_fit = "%Y" in given and "%m" in given if are_numbers else bool(given)
        return self._typed(self._fitting([given], are_numbers)) if could_fit else None

    def as_usual(self) -> Sql | None:
        """If the user's format starts with the day or the month, no other order overrules it."""
        fitting = self._fitting(_DAYS)
        if re.match("%-?[dm]", self._given) and (
            doubtful := [day for day in fitting if "%m" in day and not day.startswith("%Y")]
        ):
            raise SqlmineError(
                f"The dates in the column {self.name!r} do not all fit `date_format={self._given!r}`. "
                f"They would fit {doubtful[0]!r}."
            )
        return self._typed(fitting)

    def strays(self, most: int) -> dict[str, int]:
        """Some cells that do not fit the commonest format, with their counts. None, if no format fits any."""
        days = [*filter(None, [self._given]), *_DAYS]
        fits = [
            sql("COUNT(CASE WHEN YEAR($x) > 999 THEN 1 END)", x=self._parsed(self.known, day)) for day in days
        ]
        first = limited(select_all(self.cells), _FIRST_ROWS)
        counts = self.workspace.fetch_row(select("date_strays", fits, first))
        if not any(counts):
            return {}
        year = sql("YEAR($x)", x=self._parsed(column("cell"), days[counts.index(max(counts))]))
        form = {"cells": self.cells, "value": self.known, "year": year, "most": most}
        return dict(self.workspace.fetch(query("sources/files/date_strays", **form)))

    @property
    def _given(self) -> str:
        return (self.date_format or "").partition(" until ")[0]

    @cached_property
    def _survey(self) -> tuple[str, bool, bool]:
        """See find_times.sql."""
        asked = query("sources/files/find_times", cells=self.cells, value=self.known, zoned=_ZONED)
        example, has_times, has_zones = self.workspace.fetch_row(asked)
        return example, bool(has_times), bool(has_zones)

    def _parsed(self, cell: Sql, day: str) -> Sql:
        """A format that names a time of day is taken as it is."""
        _, has_times, has_zones = self._survey
        if "%y" in day and day != self._given:
            cell = sql(
                "CASE WHEN NOT REGEXP_MATCHES($cell, $version) THEN $cell END", cell=cell, version=_VERSION
            )
        if has_times and not re.search(_HOUR, day):
            spellings = [day + time + "%z" * has_zones for time in _TIMES]
            return sql("TRY_STRPTIME($cell, $formats)", cell=_plain(cell), formats=array(spellings))
        zoned = sql("REGEXP_REPLACE($cell, 'Z$', '+00')", cell=cell) if "%z" in day else cell
        return sql("TRY_STRPTIME($cell, $format)", cell=zoned, format=day)

    def _fitting(self, days: list[str], is_exact: bool = False) -> dict[str, int]:
        """The formats that fit every cell, each with the last year."""
        template = (
            "YEAR(CASE WHEN STRFTIME($date, $day) = cell THEN $date END)" if is_exact else "YEAR($date)"
        )
        last_years: dict[str, int | None] = dict.fromkeys(days)
        for rows in (limited(select_all(self.cells), _FIRST_ROWS), self.cells):
            if not (days := [day for day, year in last_years.items() if year != 0]):
                break
            years = [
                sql(template, date=self._parsed(column("cell"), day), **{"day": day} if is_exact else {})
                for day in days
            ]
            names = [column(f"year_{position}") for position in range(len(days))]
            asked = query(
                "sources/files/date_formats", cells=rows, value=self.known, years=years, names=names
            )
            last_years = dict(zip(days, self.workspace.fetch_row(asked), strict=True))
        return {day: year for day, year in last_years.items() if year}

    def _typed(self, fitting: dict[str, int]) -> Sql | None:
        if not fitting:
            return None
        (day, *others), (example, has_times, has_zones) = fitting, self._survey
        if others and any("%m" in each for each in fitting):
            raise SqlmineError(
                f"In the column {self.name!r}, dates such as {example!r} can be read in two ways. "
                f"Pass `date_format={day!r}` or `date_format={others[0]!r}`."
            )
        moment = self._parsed(self.known, day)
        moment = self._in_century(moment, day, fitting[day]) if "%y" in day else moment
        names_a_time = re.search(_HOUR, day)
        is_zoned = re.search("%[zZ]", day) or (has_zones and not names_a_time)
        return cast(
            moment, "TIMESTAMPTZ" if is_zoned else "TIMESTAMP" if has_times or names_a_time else "DATE"
        )

    def _in_century(self, moment: Sql, day: str, last_year: int) -> Sql:
        if until := (self.date_format or "").partition(" until ")[2]:
            return query("sources/files/in_century", date=moment, last_year=int(until))
        if last_year > (this_year := date.today().year) + _YEARS_AHEAD:
            raise SqlmineError(
                f"In the column {self.name!r}, the year {last_year % 100} may be {last_year - 100} or {last_year}. "
                f"Pass `date_format='{day} until {this_year}'`, with the last year that the file may hold."
            )
        return moment


def _plain(cell: Sql) -> Sql:
    """With its zone as an offset, and no more than microseconds."""
    for pattern, plain in (
        (r" ?(Z|UTC|GMT)$", "+00"),
        (r" ([-+]\d\d(:?\d\d)?)$", r"\1"),
        (r"(\.\d{6})\d+", r"\1"),
    ):
        cell = sql("REGEXP_REPLACE($cell, $pattern, $plain)", cell=cell, pattern=pattern, plain=plain)
    return cell
