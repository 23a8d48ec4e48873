"""What a typed figure asks of the index: terms that prove its value, and terms that hint at it."""

from __future__ import annotations

from datetime import date
from typing import NamedTuple

from mailspur.query.tree import Logic, Match, Node, combine
from mailspur.query.values import in_chosen_order
from mailspur.text.figures import (
    LONGEST_PART,
    POINT,
    Figure,
    FigureKind,
    day_value,
    either_day_value,
)
from mailspur.text.terms import maybe_term, value_term


class ValueTerms(NamedTuple):
    exact: list[str]
    unproved: list[str]
    longer: str = ""  # How the terms start that go on from it, as with cents.

    def unproved_match(self) -> Node | None:
        matches = [Match("", [term], values=((term,),)) for term in self.unproved]
        if self.longer:
            matches.append(Match("", [self.longer], is_prefix=True, values=((self.longer,),)))
        return combine(Logic.OR, matches)


def of_figure(figure: Figure) -> ValueTerms:
    if figure.kind is FigureKind.DATE:
        return _of_date(figure)
    terms = of_value(figure.value)
    if figure.as_decimal:
        terms.exact.append(value_term(figure.as_decimal))
    if figure.kind is not FigureKind.AMOUNT:
        for value in figure.maybe:
            terms.unproved.extend([value_term(value), value])
    return terms


def of_value(value: str, *, is_half_typed: bool = False) -> ValueTerms:
    exact = [value_term(value)]
    if value.isalnum() and len(value) > LONGEST_PART:
        exact.append(value)
    unproved = [maybe_term(value), value] if value.isalnum() else [maybe_term(value)]
    return ValueTerms(exact, unproved, value_term(value if is_half_typed else value + POINT))


def _of_date(figure: Figure) -> ValueTerms:
    """03/02/2021 is a certain day only if the Date Order says which, typed or in mail."""
    days = in_chosen_order(list(figure.days))
    spellings = {day: in_chosen_order(_in_either_order(day)) for day in days}
    exact = [figure.value]
    if len(days) == 1:
        (day,) = days
        exact.append(day_value(day))
        if len(spellings[day]) == 1:
            exact += spellings[day]
    possible = [value for day in days for value in (day_value(day), *spellings[day])]
    return ValueTerms(
        exact=[value_term(value) for value in dict.fromkeys(exact)],
        unproved=[value_term(value) for value in possible if value not in exact]
        + [maybe_term(value) for value in possible],
    )


def _in_either_order(day: date) -> list[str]:
    """Day first, then month first. None for a day that is clear in either order."""
    if day.day > 12 or day.day == day.month:
        return []
    return [
        either_day_value(day.day, day.month, day.year),
        either_day_value(day.month, day.day, day.year),
    ]
