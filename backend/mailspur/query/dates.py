"""Dates and periods as people write and say them, in French and in English."""

from __future__ import annotations

import re
from datetime import date, timedelta

from mailspur.query import values
from mailspur.query.values import Period
from mailspur.text.figures import MONTHS, only_figure
from mailspur.text.folding import words

# Both match folded words.
_MONTH_AND_YEAR = re.compile(rf"(?P<month>{'|'.join(MONTHS)}) (?P<year>\d{{4}})")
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


def days(typed: str) -> list[Period]:
    """The days that a whole date can be: two for 03/02/2021, unless the setting says which."""
    figure = only_figure(typed)
    readings = values.in_chosen_order(list(figure.days)) if figure else []
    return [period for day in readings for period in values.periods(day.isoformat())]


def spoken_period(typed: str, today: date) -> Period | None:
    """A period such as `mars 2023`, `hier` or `in the last week`."""
    said = _PREPOSITION.sub("", " ".join(words(typed)))
    if found := _MONTH_AND_YEAR.fullmatch(said):
        months = values.periods(f"{found['year']}-{MONTHS[found['month']]}")
        return months[0] if months else None
    return _period_ago(*_AGO[said], today) if said in _AGO else None


def could_become_spoken(typed: str) -> bool:
    said = " ".join(words(typed))
    return bool(said) and any(saying.startswith(said) for saying in (*_AGO, *MONTHS))


def _period_ago(unit: str, ago: int, today: date) -> Period:
    if unit == "year":
        return values.year_period(today.year - ago)
    if unit == "month":
        day = values.add_months(today, -ago)
        return values.month_period(day.year, day.month)
    if unit == "week":
        monday = today - timedelta(days=today.weekday(), weeks=ago)
        name = f"the week of {values.day_period(monday.year, monday.month, monday.day).name}"
        return Period(monday, monday + timedelta(weeks=1), name)
    day = today - timedelta(days=ago)
    return values.day_period(day.year, day.month, day.day)
