"""Dates, ages and sizes as people type them. Each reader returns None for text that is not one."""

from __future__ import annotations

import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import TypeVar

from mailspur import settings
from mailspur.errors import AmbiguousDateError
from mailspur.text import display

Reading = TypeVar("Reading")

_YEARS = range(1970, 2200)
_DATE = re.compile(r"[0-9]{1,4}(?:[-/.][0-9]{1,4}){0,2}")
_AGE = re.compile(r"([0-9]{1,5})([dwmy])", re.IGNORECASE)
_DAYS_IN_UNIT = {"d": 1, "w": 7, "m": 31, "y": 366}  # At most.
# Three digits after the mark could as well be thousands, so they are refused.
_SIZE = re.compile(r"([0-9]{1,10}(?:[.,][0-9]{1,2})?)([kmg]?)o?b?", re.IGNORECASE)
_SIZE_UNITS = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9}


@dataclass(frozen=True)
class Period:
    """Whole days in local time."""

    first_day: date
    day_after: date
    name: str

    @property
    def start(self) -> int:
        return _midnight(self.first_day)

    @property
    def end(self) -> int:
        return _midnight(self.day_after)


def year_period(year: int) -> Period:
    return Period(date(year, 1, 1), date(year + 1, 1, 1), str(year))


def month_period(year: int, month: int) -> Period:
    first = date(year, month, 1)
    name = display.day(_midnight(first)).partition(" ")[2]
    return Period(first, add_months(first, 1), name)


def day_period(year: int, month: int, day: int) -> Period:
    first = date(year, month, day)
    return Period(first, first + timedelta(days=1), display.day(_midnight(first)))


def periods(text: str) -> list[Period]:
    """Every way to read a date. There are two for 03/04/2023: day first, then month first."""
    if not _DATE.fullmatch(text):
        return []
    pieces = re.split(r"[-/.]", text)
    numbers = [int(piece) for piece in pieces]
    if len(pieces[0]) == 4:
        readings = [_period(*numbers)]
    else:
        *smaller, year = numbers
        readings = [_period(year, *reversed(smaller)), _period(year, *smaller)]
    return [reading for reading in dict.fromkeys(readings) if reading]


def in_chosen_order(readings: list[Reading]) -> list[Reading]:
    """Of two readings of a date, that of the Date Order setting. Both, if it is unset."""
    if len(readings) < 2:
        return readings
    day_first, month_first = readings
    orders = {"dmy": [day_first], "mdy": [month_first], "unset": readings}
    return orders[settings.DATE_ORDER.chosen()]


def period(text: str) -> Period | None:
    readings = in_chosen_order(periods(text))
    if len(readings) > 1:
        choices = "day or month first" if settings.in_launcher() else "dmy or mdy"
        raise AmbiguousDateError(
            f"“{text}” is ambiguous: it could be {readings[0].name} or {readings[1].name}.",
            f"Write the year first, or set {settings.DATE_ORDER.called()} to {choices}.",
        )
    return readings[0] if readings else None


def moment_ago(text: str) -> int | None:
    """The same time of day, so many calendar days, weeks, months or years ago."""
    age = _AGE.fullmatch(text)
    if not age:
        return None
    number, unit, now = int(age[1]), age[2].lower(), datetime.now()
    if number * _DAYS_IN_UNIT[unit] > (now.year - _YEARS.start) * 365:
        return 0
    if unit == "y":
        day = add_months(now.date(), -12 * number)
    elif unit == "m":
        day = add_months(now.date(), -number)
    else:
        day = now.date() - timedelta(days=number * _DAYS_IN_UNIT[unit])
    return int(datetime.combine(day, now.time()).timestamp())


def size(text: str) -> int | None:
    """5M, 5MB, 1.5m, and the French 1,5Mo. Units are decimal, as in Finder."""
    found = _SIZE.fullmatch(text)
    if not found:
        return None
    return round(float(found[1].replace(",", ".")) * _SIZE_UNITS[found[2].lower()])


def could_become_date(text: str) -> bool:
    """Whether more typing could still make this a date."""
    endings = [whole[start:] for whole in ("01-01-1999", "01-01-2024") for start in range(11)]
    return any(periods(text + ending) for ending in endings)


def could_become_age(text: str) -> bool:
    return moment_ago(text + "d") is not None


def could_become_size(text: str) -> bool:
    return size(text + "1") is not None


def add_months(day: date, months: int) -> date:
    """The same day of another month, or its last day if it is shorter."""
    year, months_before = divmod(day.year * 12 + day.month - 1 + months, 12)
    first = date(year, months_before + 1, 1)
    # `calendar.monthrange` knows this too, but importing it would slow a keystroke.
    last = (first + timedelta(days=31)).replace(day=1) - timedelta(days=1)
    return first.replace(day=min(day.day, last.day))


def _period(year: int, month: int | None = None, day: int | None = None) -> Period | None:
    if year not in _YEARS:
        return None
    try:
        if month is None:
            return year_period(year)
        return month_period(year, month) if day is None else day_period(year, month, day)
    except ValueError:
        return None


def _midnight(day: date) -> int:
    return int(datetime.combine(day, time()).timestamp())
