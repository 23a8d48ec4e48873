"""The operators whose value is read without the index: a choice, a size, an age or a date.

Each reader returns None while more typing could still make its value one.
"""

from __future__ import annotations

import re
from dataclasses import replace
from datetime import datetime, timedelta

from mailspur.errors import MailspurError
from mailspur.query import periods
from mailspur.query.operators import SYNONYMS, Choice, Operator, Value
from mailspur.query.parser import Term
from mailspur.query.periods import RANGE, Period
from mailspur.query.tree import END_OF_TIME, During, SizeBetween
from mailspur.text import display

# Three digits after the mark could as well be thousands, so they are refused.
_SIZE = re.compile(r"([0-9]{1,10}(?:[.,][0-9]{1,2})?)([kmg]?)o?b?", re.IGNORECASE)
_SIZE_UNITS = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9}
_AGE = re.compile(r"([0-9]{1,5})([dwmy])", re.IGNORECASE)
_DAYS_IN_UNIT = {"d": 1, "w": 7, "m": 31, "y": 366}  # At most.
_DATE_EXAMPLES = "2023, 2023-04, 25/04/2023, april, today, last-week or 2021..2023"


def choice(operator: Operator, term: Term) -> Choice:
    """The first that the term spells or, while it is being typed, begins."""
    typed = term.value.lower()
    by_name = {each.value: each for each in operator.choices}
    by_name |= {other: by_name[name] for other, name in SYNONYMS.items() if name in by_name}
    for name, found in by_name.items():
        if name == typed or (term.typing and name.startswith(typed)):
            return found
    raise _bad_value(operator, term, ", ".join(operator.choices))


def size(operator: Operator, term: Term) -> SizeBetween | None:
    """5M, 5MB, 1.5m, and the French 1,5Mo. Units are decimal, as in Finder."""
    found = _SIZE.fullmatch(term.value)
    if not found:
        if term.typing and _SIZE.fullmatch(term.value + "1"):
            return None
        raise _bad_value(operator, term, "500K or 2.5M")
    length = round(float(found[1].replace(",", ".")) * _SIZE_UNITS[found[2].lower()])
    description = f"{operator.name} than {length:,} bytes"
    if operator.value is Value.LEAST_SIZE:
        return SizeBetween(description, above=length)
    return SizeBetween(description, below=length)


def age(operator: Operator, term: Term) -> During | None:
    found = _AGE.fullmatch(term.value)
    if not found:
        if term.typing and _AGE.fullmatch(term.value + "d"):
            return None
        raise _bad_value(operator, term, "3d, 2w, 6m or 1y")
    moment = _moment_ago(int(found[1]), found[2].lower())
    if operator.value is Value.GREATEST_AGE:
        return During(f"since {display.day_and_time(moment)}", start=moment)
    return During(f"before {display.day_and_time(moment)}", end=moment)


def date(operator: Operator, term: Term) -> During | None:
    if operator.value is Value.PERIOD and RANGE in term.value:
        return _date_range(operator, term)
    period = _period(operator, term, term.value)
    if period is None:
        return None
    if operator.value is Value.FIRST_DATE:
        return During(f"since {period.name}", start=period.start)
    if operator.value is Value.END_DATE:
        return During(f"before {period.name}", end=period.start)
    return During(f"during {period.name}", period.start, period.end)


def is_doubtful_date(term: Term) -> bool:
    """With the year first, there is only one way to read a date."""
    return RANGE in term.value or not term.value[:4].isdigit()


def _moment_ago(number: int, unit: str) -> int:
    """The same time of day, so many calendar days, weeks, months or years ago."""
    now, days = datetime.now(), number * _DAYS_IN_UNIT[unit]
    if days > (now.year - periods.YEARS.start) * 365:
        return 0
    if unit == "y":
        day = periods.add_months(now.date(), -12 * number)
    elif unit == "m":
        day = periods.add_months(now.date(), -number)
    else:
        day = now.date() - timedelta(days=days)
    return int(datetime.combine(day, now.time()).timestamp())


def _date_range(operator: Operator, term: Term) -> During | None:
    """Both ends are included, and either may be left out."""
    start, _, end = term.value.partition(RANGE)
    last = _period(operator, term, end) if end else None
    first = _period(operator, replace(term, typing=False), start, last) if start else None
    if first and last and first.start >= last.end:
        raise _bad_value(operator, term, "the earlier date first")
    if not first and not last:
        return None
    return During(
        f"from {first.name if first else 'the start'} to {last.name if last else 'now'}",
        start=first.start if first else 0,
        end=last.end if last else END_OF_TIME,
    )


def _period(
    operator: Operator, term: Term, typed: str, until: Period | None = None
) -> Period | None:
    period = periods.period(typed, by=until.day_after - timedelta(days=1) if until else None)
    if period or (term.typing and periods.could_become_period(typed)):
        return period
    raise _bad_value(operator, term, _DATE_EXAMPLES)


def _bad_value(operator: Operator, term: Term, expected: str) -> MailspurError:
    cause = f"{operator.name}: does not understand “{term.value}”."
    return MailspurError("bad_query", cause, f"Try {expected}, or put text in quotes.")
