"""Days, weeks, months and years as people write and say them, in French and in English."""

from __future__ import annotations

import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import TypeVar

from mailspur import settings
from mailspur.errors import AmbiguousDateError
from mailspur.system import region
from mailspur.text import display
from mailspur.text.figures import FRENCH_MONTHS, MONTHS, WHOLE_MONTH_NAMES, only_figure
from mailspur.text.folding import words

Reading = TypeVar("Reading")

YEARS = range(1970, 2200)
_IN_FIGURES = re.compile(r"[0-9]{1,4}(?:[-/.][0-9]{1,4}){0,2}")
_DAY_IN_FIGURES = re.compile(r"([0-9]{1,2})[-/.]([0-9]{1,2})")
# Among other words, 1/2 is a fraction and 12.10 an amount.
_SURELY_A_DAY = re.compile(r"[0-9]{2}/[0-9]{2}")
RANGE = ".."
_SURELY_A_MONTH = 5  # Letters.
_EARLIER_YEARS = 15
_LONGEST_WAIT = 8  # In years, for a 29 February.
# These match folded words.
_MONTH = rf"(?P<month>{'|'.join(MONTHS)})"
_DAY = r"(?P<day>[0-9]{1,2})(?:er|st|nd|rd|th)?"
_DAY_BEGUN = re.compile(r"^[0-9]{1,2}[a-z]{0,2}\b ?")  # As far as the 1e of "1er mars".
_MONTH_AND_YEAR = re.compile(rf"{_MONTH} (?P<year>\d{{4}})")
_DAY_AND_MONTH = re.compile(rf"{_DAY} (?:of )?{_MONTH}")
# Only English puts the month first. In French, the 12 of "mars 12 450,00" starts an amount.
_MONTH_AND_DAY = re.compile(rf"(?!(?:{'|'.join(FRENCH_MONTHS)}) ){_MONTH} {_DAY}")
_PREPOSITION = re.compile(r"^(?:(?:in|on|of|from|en|de|du|d|le|la|l|the) )*")

# What people say, the unit that it counts in, and how many of those ago it is.
_RELATIVE = {
    "today, aujourd hui, aujourdhui": ("day", 0),
    "yesterday, hier": ("day", 1),
    "avant hier, day before yesterday": ("day", 2),
    "this week, cette semaine": ("week", 0),
    "last week, semaine derniere, semaine passee": ("week", 1),
    "this month, ce mois, ce mois ci": ("month", 0),
    "last month, mois dernier, mois passe": ("month", 1),
    "this year, cette annee": ("year", 0),
    "last year, annee derniere, annee passee, an dernier, an passe": ("year", 1),
}
_AGO = {saying: ago for sayings, ago in _RELATIVE.items() for saying in sayings.split(", ")}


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


def period(typed: str, by: date | None = None) -> Period | None:
    """The one that the value of an operator names, in any way.

    If it has no year, it is the latest that starts `by` that day, or by today.
    """
    readings = in_chosen_order(_in_figures(typed) or _without_year(typed, by or date.today()))
    if len(readings) > 1:
        choices = "day or month first" if settings.in_launcher() else "dmy or mdy"
        raise AmbiguousDateError(
            f"“{typed}” is ambiguous: it could be {readings[0].name} or {readings[1].name}.",
            f"Write the year first, or set {settings.DATE_ORDER.called()} to {choices}.",
        )
    if readings:
        return readings[0]
    if spoken := spoken_period(typed, date.today()):
        return spoken
    possible = days(typed)
    return possible[0] if len(possible) == 1 else None


def names_periods(typed: str) -> bool:
    """Whether all of it is a period, or a range of them."""
    try:
        return all(period(end) for end in typed.split(RANGE) if end)
    except AmbiguousDateError:
        return True


def with_whole_month(typed: str) -> str:
    """If it ends in enough of a month's name to be nothing else, such as `septe`."""
    start, _, begun = " ".join(words(typed)).rpartition(" ")
    if len(begun) >= _SURELY_A_MONTH:
        for month in MONTHS:
            if month.startswith(begun):
                return f"{start} {month}"
    return typed


def in_earlier_years(typed: str, latest: Period) -> list[Period]:
    """The same month or day in the years before its `latest`, if it was typed without a year."""
    found = []
    for _ in range(_EARLIER_YEARS):
        readings = _without_year(_said(typed), by=latest.first_day - timedelta(days=1))
        if not readings:
            break
        latest = readings[0]
        found.append(latest)
    return found


def could_become_period(typed: str) -> bool:
    """Whether more typing could still make this one."""
    begun = typed.removesuffix(".")  # The first dot of a range.
    endings = [whole[start:] for whole in ("01-01-1999", "01-01-2024") for start in range(11)]
    if any(_in_figures(begun + ending) for ending in endings):
        return True
    said = " ".join(words(typed))
    after_the_day = _DAY_BEGUN.sub("", said)
    return bool(said) and any(saying.startswith(after_the_day) for saying in (*_AGO, *MONTHS))


def days(typed: str) -> list[Period]:
    """The days that a whole date can be: two for 03/02/2021, unless the setting says which."""
    figure = only_figure(typed)
    readings = in_chosen_order(list(figure.days)) if figure else []
    return [_day(day) for day in readings if day.year in YEARS]


def spoken_period(typed: str, today: date) -> Period | None:
    """A period such as `mars 2023`, `14 décembre`, `hier` or `in the last week`."""
    said = _said(typed)
    if found := _MONTH_AND_YEAR.fullmatch(said):
        months = _in_figures(f"{found['year']}-{MONTHS[found['month']]}")
        return months[0] if months else None
    if said in WHOLE_MONTH_NAMES or _names_a_day(said):
        return next(iter(_without_year(said, today)), None)
    if _SURELY_A_DAY.fullmatch(typed):
        readings = in_chosen_order(_without_year(typed, today))
        return readings[0] if len(readings) == 1 else None
    if said not in _AGO:
        return None
    unit, ago = _AGO[said]
    if unit == "year":
        return _year(today.year - ago)
    if unit == "month":
        return _month(add_months(today.replace(day=1), -ago))
    if unit == "week":
        monday = today - timedelta(days=today.weekday(), weeks=ago)
        return Period(monday, monday + timedelta(weeks=1), f"the week of {_day(monday).name}")
    return _day(today - timedelta(days=ago))


def in_chosen_order(readings: list[Reading]) -> list[Reading]:
    """Of two readings of a date, that of the Date Order. Both, if there is none."""
    if len(readings) < 2:
        return readings
    day_first, month_first = readings
    chosen = settings.DATE_ORDER.chosen()
    order = region.date_order() if chosen == "unset" else chosen
    return {"dmy": [day_first], "mdy": [month_first], None: readings}[order]


def add_months(day: date, months: int) -> date:
    """The same day of another month, or its last day if it is shorter."""
    year, months_before = divmod(day.year * 12 + day.month - 1 + months, 12)
    first = date(year, months_before + 1, 1)
    # `calendar.monthrange` knows this too, but importing it would slow a keystroke.
    last = (first + timedelta(days=31)).replace(day=1) - timedelta(days=1)
    return first.replace(day=min(day.day, last.day))


def _in_figures(typed: str) -> list[Period]:
    """Every way to read a date. There are two for 03/04/2023: day first, then month first."""
    if not _IN_FIGURES.fullmatch(typed):
        return []
    pieces = re.split(r"[-/.]", typed)
    numbers = [int(piece) for piece in pieces]
    if len(pieces[0]) == 4:
        readings = [_numbered(*numbers)]
    else:
        *smaller, year = numbers
        readings = [_numbered(year, *reversed(smaller)), _numbered(year, *smaller)]
    return [reading for reading in dict.fromkeys(readings) if reading]


def _without_year(typed: str, by: date) -> list[Period]:
    """The latest such month or day. There are two for 03/04: day first, then month first."""
    said = " ".join(words(typed))
    named: list[tuple[int, int | None]] = []  # Months and days.
    if said in MONTHS:
        named = [(MONTHS[said], None)]
    elif found := _names_a_day(said):
        named = [(MONTHS[found["month"]], int(found["day"]))]
    elif found := _DAY_IN_FIGURES.fullmatch(typed):
        first, second = map(int, found.groups())
        named = [(second, first), (first, second)]
    readings = []
    for month, day in dict.fromkeys(named):
        each_year = (_numbered(by.year - ago, month, day) for ago in range(_LONGEST_WAIT + 1))
        readings += [each for each in each_year if each and each.first_day <= by][:1]
    return readings


def _said(typed: str) -> str:
    return _PREPOSITION.sub("", " ".join(words(typed)))


def _names_a_day(said: str) -> re.Match[str] | None:
    return _DAY_AND_MONTH.fullmatch(said) or _MONTH_AND_DAY.fullmatch(said)


def _numbered(year: int, month: int | None = None, day: int | None = None) -> Period | None:
    if year not in YEARS:
        return None
    if month is None:
        return _year(year)
    try:
        return _month(date(year, month, 1)) if day is None else _day(date(year, month, day))
    except ValueError:
        return None


def _year(year: int) -> Period:
    return Period(date(year, 1, 1), date(year + 1, 1, 1), str(year))


def _month(first_day: date) -> Period:
    name = _day(first_day).name.partition(" ")[2]
    return Period(first_day, add_months(first_day, 1), name)


def _day(day: date) -> Period:
    return Period(day, day + timedelta(days=1), display.day(_midnight(day)))


def _midnight(day: date) -> int:
    return int(datetime.combine(day, time()).timestamp())
