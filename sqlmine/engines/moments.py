"""Dates and times between an engine and Python. They travel as text, since each driver loses some of them."""

import math
import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from functools import total_ordering

from sqlmine.engines.types import Column, Kind

_EPOCH = datetime(1970, 1, 1)
_MICROSECOND = timedelta(microseconds=1)
DAY = 86_400 * 10**9
# The calendar repeats every 400 years, so Python's can do the work for any year.
_CYCLE_YEARS, _CYCLE = 400, 146_097 * DAY


@total_ordering
@dataclass(frozen=True)
class Moment:
    """What Python's date and datetime cannot hold: infinity, a year outside 1 to 9999, or nanoseconds."""

    #: Since 1970.
    nanoseconds: int | float
    is_date: bool = False
    is_zoned: bool = False

    def __lt__(self, other: AnyMoment) -> bool:
        return self.nanoseconds < nanoseconds(other)

    def __str__(self) -> str:
        if isinstance(self.nanoseconds, float):
            return "infinity" if self.nanoseconds > 0 else "-infinity"
        cycles, within = divmod(self.nanoseconds, _CYCLE)
        near = _EPOCH + within // 1000 * _MICROSECOND
        year = near.year + cycles * _CYCLE_YEARS
        day = f"{'-' * (year < 0)}{abs(year):04}-{near:%m-%d}"
        fraction = f".{within % 10**9:09}".rstrip("0").rstrip(".")
        return day if self.is_date else f"{day} {near:%H:%M:%S}{fraction}{'+00:00' * self.is_zoned}"

    __repr__ = __str__

    @property
    def type_name(self) -> str:
        is_fine = isinstance(self.nanoseconds, int) and bool(self.nanoseconds % 1000)
        return "DATE" if self.is_date else f"TIMESTAMP{'TZ' * self.is_zoned}{'_NS' * is_fine}"


type AnyMoment = date | Moment


def nanoseconds(value: AnyMoment) -> int | float:
    if isinstance(value, Moment):
        return value.nanoseconds
    moment = value if isinstance(value, datetime) else datetime.combine(value, time())
    return (moment.replace(tzinfo=None) - _EPOCH - (moment.utcoffset() or timedelta())) // _MICROSECOND * 1000


def moment_at(instant: int | float, of: Column) -> AnyMoment:
    """The latest value of the column's type that is not after so many nanoseconds. A zoned one is in UTC."""
    is_date = of.kind is Kind.DATE
    if isinstance(instant, int):
        instant -= instant % (DAY if is_date else 1 if of.has_nanoseconds else 1000)
        if not instant % 1000 and nanoseconds(datetime.min) <= instant <= nanoseconds(datetime.max):
            plain = _EPOCH + instant // 1000 * _MICROSECOND
            return plain.date() if is_date else plain.replace(tzinfo=UTC if of.is_zoned else None)
    return Moment(instant, is_date, of.is_zoned)


def parse_moment(text: str, of: Column) -> AnyMoment:
    """ISO 8601, as any engine writes it. With no offset, a zoned time is in UTC. Raises ValueError."""
    if text.lower() in ("infinity", "-infinity"):
        return moment_at(-math.inf if text[0] == "-" else math.inf, of)
    plain, is_bc = re.subn(r" \(?BC\)?", "", text)
    if not (parts := re.fullmatch(r"([-+]?\d{4,}(?=-)|\d{4})(.+)", plain)):
        raise ValueError(text)
    cycles, year = divmod((1 - int(parts[1]) if is_bc else int(parts[1])) - 2000, _CYCLE_YEARS)
    near = datetime.fromisoformat(f"{2000 + year}{parts[2]}")
    if (near.tzinfo and not of.is_zoned) or (of.kind is Kind.DATE and near.time() != time()):
        raise ValueError(text)
    finer = re.search(r"\.\d{6}(\d{1,3})", text)
    return moment_at(nanoseconds(near) + cycles * _CYCLE + int(finer[1].ljust(3, "0") if finer else 0), of)
