"""The operators whose value is a size, an age or a date. Each gives None until it is complete."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from datetime import date

from mailspur.errors import MailspurError
from mailspur.query import dates, tree, values
from mailspur.query.operators import Operator, Value
from mailspur.query.parser import Term
from mailspur.query.tree import Node
from mailspur.query.values import Period
from mailspur.text import display

RANGE = ".."
DATES = (Value.PERIOD, Value.FIRST_DATE, Value.END_DATE)
_DATE_EXAMPLES = "2023, 2023-04, 25/04/2023, today, last-week or 2021..2023"


def _size(operator: Operator, term: Term) -> Node | None:
    size = values.size(term.value)
    if size is None:
        if term.typing and values.could_become_size(term.value):
            return None
        raise bad_value(operator, term, "500K or 2.5M")
    description = f"{operator.name} than {size:,} bytes"
    if operator.value is Value.LEAST_SIZE:
        return tree.SizeBetween(description, above=size)
    return tree.SizeBetween(description, below=size)


def _age(operator: Operator, term: Term) -> Node | None:
    moment = values.moment_ago(term.value)
    if moment is None:
        if term.typing and values.could_become_age(term.value):
            return None
        raise bad_value(operator, term, "3d, 2w, 6m or 1y")
    if operator.value is Value.GREATEST_AGE:
        return tree.During(f"since {display.day_and_time(moment)}", start=moment)
    return tree.During(f"before {display.day_and_time(moment)}", end=moment)


def _date(operator: Operator, term: Term) -> Node | None:
    if operator.value is Value.PERIOD and RANGE in term.value:
        return _date_range(operator, term)
    period = _period(operator, term, term.value)
    if period is None:
        return None
    if operator.value is Value.FIRST_DATE:
        return tree.During(f"since {period.name}", start=period.start)
    if operator.value is Value.END_DATE:
        return tree.During(f"before {period.name}", end=period.start)
    return tree.During(f"during {period.name}", period.start, period.end)


def _date_range(operator: Operator, term: Term) -> Node | None:
    """Both ends are included, and either may be left out."""
    start, _, end = term.value.partition(RANGE)
    first = _period(operator, replace(term, typing=False), start) if start else None
    last = _period(operator, term, end) if end else None
    if first and last and first.start >= last.end:
        raise bad_value(operator, term, "the earlier date first")
    if not first and not last:
        return None
    return tree.During(
        f"from {first.name if first else 'the start'} to {last.name if last else 'now'}",
        start=first.start if first else 0,
        end=last.end if last else tree.END_OF_TIME,
    )


def _period(operator: Operator, term: Term, typed: str) -> Period | None:
    """None while it is still being typed."""
    if period := values.period(typed) or dates.spoken_period(typed, date.today()):
        return period
    days = dates.days(typed)
    if len(days) == 1:
        return days[0]
    unfinished = typed.removesuffix(".")  # The first dot of a range.
    if term.typing and (values.could_become_date(unfinished) or dates.could_become_spoken(typed)):
        return None
    raise bad_value(operator, term, _DATE_EXAMPLES)


def bad_value(operator: Operator, term: Term, expected: str) -> MailspurError:
    cause = f"{operator.name}: does not understand “{term.value}”."
    return MailspurError("bad_query", cause, f"Try {expected}, or put text in quotes.")


READERS: dict[Value, Callable[[Operator, Term], Node | None]] = {
    Value.LEAST_SIZE: _size,
    Value.GREATEST_SIZE: _size,
    Value.GREATEST_AGE: _age,
    Value.LEAST_AGE: _age,
    **dict.fromkeys(DATES, _date),
}
