"""Dates, ages and sizes as people type them. Each reader returns None for text that is not one."""

from __future__ import annotations

import time

from mailspur import display, settings
from mailspur.errors import MailspurError

_YEARS = range(1970, 2200)
_SIZE_UNITS = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9}
_AGE_UNITS = {"d": (0, 1), "w": (0, 7), "m": (1, 0), "y": (12, 0)}  # Months and days.


class Period:
    """A year, month or day in local time, from `start` up to but without `end`."""

    def __init__(self, year: int, month: int = 0, day: int = 0) -> None:
        self.start = _midnight(year, month or 1, day or 1)
        following = (year, month, day + 1) if day else (year, month + 1, 1) if month else (year + 1, 1, 1)
        self.end = _midnight(*following)
        self.name = display.day(self.start).split(" ", 0 if day else 1 if month else 2)[-1]


def periods(text: str) -> list[Period]:
    """Every way to read a date. There are two for 03/04/2023: day first, then month first."""
    pieces = text.replace("/", "-").replace(".", "-").split("-")
    if len(pieces) > 3 or not all(_is_number(piece, 4) for piece in pieces):
        return []
    numbers = tuple(map(int, pieces))
    day_first, month_first = numbers[::-1], (numbers[-1], *numbers[:-1])
    orders = [numbers] if len(pieces[0]) == 4 else dict.fromkeys([day_first, month_first])
    return [Period(*order) for order in orders if _exists(*order)]


def period(text: str) -> Period | None:
    readings = periods(text)
    if len(readings) < 2:
        return readings[0] if readings else None
    order = settings.DATE_ORDER.chosen()
    if order == "unset":
        raise MailspurError(
            "ambiguous_date",
            f"“{text}” is ambiguous: it could be {readings[0].name} or {readings[1].name}.",
            f"Write the year first, or set “{settings.DATE_ORDER.label}” ({settings.DATE_ORDER.name}) to dmy or mdy.",
        )
    return readings[order == "mdy"]


def moment_ago(text: str) -> int | None:
    """The same time of day, so many calendar days, weeks, months or years ago."""
    number, unit = text[:-1], _AGE_UNITS.get(text[-1:].lower())
    if not unit or not _is_number(number, 5):
        return None
    now = time.localtime()
    year, month = divmod(now.tm_year * 12 + now.tm_mon - 1 - unit[0] * int(number), 12)
    days = unit[1] * int(number)
    if year - days / 365 < _YEARS.start:
        return 0
    day = min(now.tm_mday, _days_in(year, month + 1)) - days
    return int(time.mktime((year, month + 1, day, now.tm_hour, now.tm_min, now.tm_sec, 0, 0, -1)))


def size(text: str) -> int | None:
    """5M, 5MB, 1.5m, and the French 1,5Mo. Units are decimal, as in Finder."""
    text = text.lower().removesuffix("b").removesuffix("o")
    number = text.rstrip("kmg")
    whole, point, fraction = number.replace(",", ".").partition(".")
    unit = _SIZE_UNITS.get(text[len(number) :])
    # Three digits after the mark could as well be thousands.
    if not unit or not _is_number(whole, 10) or (point and not _is_number(fraction, 2)):
        return None
    return round(float(f"{whole}.{fraction}") * unit)


def is_unfinished(kind: str, text: str) -> bool:
    """Whether more typing could still make this a date, age or size."""
    if kind == "date":
        return any(periods(text + date[start:]) for date in ("01-01-1999", "01-01-2024") for start in range(11))
    return moment_ago(text + "d") is not None if kind == "age" else size(text + "1") is not None


def _is_number(text: str, most_digits: int) -> bool:
    return text.isascii() and text.isdigit() and len(text) <= most_digits


def _exists(year: int, month: int = 1, day: int = 1) -> bool:
    return year in _YEARS and 1 <= month <= 12 and 1 <= day <= _days_in(year, month)


def _days_in(year: int, month: int) -> int:
    return round((_midnight(year, month + 1, 1) - _midnight(year, month, 1)) / 86_400)


def _midnight(year: int, month: int, day: int) -> int:
    return int(time.mktime((year, month, day, 0, 0, 0, 0, 0, -1)))  # mktime carries an overflow.
