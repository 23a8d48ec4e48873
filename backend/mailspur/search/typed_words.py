"""What typed words ask of the index: their forms, a figure's value, or a period.

The query is widened, and the index is not: this works on one that can no longer be rebuilt.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from datetime import date

from mailspur.index import fulltext
from mailspur.index.reader import Index
from mailspur.query import periods, word_forms
from mailspur.query.operators import Operator, Value
from mailspur.query.parser import Term
from mailspur.query.periods import Period
from mailspur.query.tree import During, Group, Logic, Match, Node, Phrase, combine
from mailspur.search import equivalents, other_forms
from mailspur.text.figures import (
    LONGEST_PART,
    POINT,
    Figure,
    FigureKind,
    day_value,
    either_day_value,
    only_figure,
)
from mailspur.text.folding import words
from mailspur.text.terms import maybe_term, phrase_of, value_term

_LONGEST_RUN = 10  # Of words that are read together, as the groups of an IBAN are.
_DIGITS_BEYOND_CHANCE = 6
_CURRENCY = re.compile(r"(?i)(?<=[0-9])(?:eur|euros?|usd|gbp|chf)$|^(?:eur|usd|gbp|chf)(?=[0-9])")
_HALF_TYPED_AMOUNT = re.compile(r"[1-9][0-9]{0,2}(?: [0-9]{3})* [0-9]{1,2}")


@dataclass(eq=False)
class PlainWords:
    """A word, or neighbours that are read together."""

    terms: list[Term]
    clause: Node
    unproved: Node | None = None  # What could be the same figure or period, or as well another.

    @property
    def typed(self) -> str:
        return " ".join(term.value for term in self.terms)


class WordReader:
    def __init__(self, index: Index, sought: list[Match], dates_read: list[str]) -> None:
        """It adds to `sought` the words to rank by, and to `dates_read` what a period stood for."""
        self._index = index
        self._table = equivalents.table()
        self._sought = sought
        self._dates_read = dates_read

    def read(self, run: list[Term], *, joins_groups: bool = True) -> list[PlainWords]:
        """Unquoted neighbours, which are first tried together: they may be one figure or period."""
        found = []
        while run:
            if start := self._start_of(run[:_LONGEST_RUN], joins_groups=joins_groups):
                found.append(start)
            run = run[len(start.terms) if start else 1 :]
        for position in range(len(found)):
            self._join(found[position : position + equivalents.LONGEST])
        return found

    def _start_of(self, run: list[Term], *, joins_groups: bool) -> PlainWords | None:
        """The longest start of a run that is a figure or a period; failing that, its first word."""
        first = run[0]
        for length in range(len(run), 0, -1):
            terms = run[:length]
            if terms[-1].is_starred:  # It is the start of a word, and no figure or period.
                continue
            typed = _CURRENCY.sub("", " ".join(term.value for term in terms).rstrip(",.;?!"))
            is_a_word = typed.isdigit() and not typed.startswith("00")  # 00 dials a country.
            figure = None if is_a_word else only_figure(typed)
            if figure and (joins_groups or figure.kind is not FigureKind.IDENTIFIER):
                return self._figure(terms, typed, figure)
            if terms[-1].typing and _HALF_TYPED_AMOUNT.fullmatch(typed):
                as_words = combine(Logic.AND, [self.match(each) for each in terms])
                begun = _hints_at(typed.replace(" ", ""), is_half_typed=True)
                return PlainWords(terms, _any_of([as_words]), begun)
            if not first.operator and (period := self._period(terms, typed)):
                return period
        match = self.match(first)
        if match and _is_digits(match):
            unproved = _hints_at(match.words[0], is_half_typed=match.is_prefix)
            return PlainWords([first], match, unproved)
        return PlainWords([first], match) if match else None

    def match(self, term: Term) -> Match | None:
        """For one term by itself. None if it holds no word."""
        operator = term.operator
        is_person = operator is not None and operator.value is Value.PERSON
        is_literal = term.quoted or term.excluded
        typed = term.value if is_literal or is_person else word_forms.without_elision(term.value)
        phrase = words(typed)
        if not phrase:
            return None
        # Half a word is excluded only with a star: `-re` must not hide every "réunion".
        is_prefix = term.is_starred if term.excluded else term.ends_in_prefix
        match = Match("", phrase, is_prefix=is_prefix)
        if (with_values := phrase_of(typed)) != phrase:
            match.values = (tuple(with_values),)
            match.is_value_only = len(with_values) == 1 and not self._words_must_do(phrase)
        if not is_literal:
            match.other_forms = tuple(other_forms.of_name(self._index, term.value))
            if _is_digits(match):
                match.values = ((value_term(phrase[0]),),)
            if not (is_person or term.is_starred):
                self._widen(match)
        if not term.excluded:
            self._sought.append(match)
        return _described(operator, match)

    def _join(self, neighbours: list[PlainWords]) -> None:
        """What the first few make together will do for each: "CR" for `compte` and for `rendu`."""
        run: list[Match] = []
        phrase: Phrase = ()
        for each in neighbours:
            if not isinstance(each.clause, Match):
                return
            run.append(each.clause)
            if len(run) == 1:
                phrase = tuple(each.clause.words)  # Less any article, as in "l'état des lieux".
                continue
            phrase += tuple(words(each.typed))
            substitutes = other_forms.equivalents_of(self._index, self._table, phrase)
            forms = other_forms.as_one_word(self._index, *phrase) if len(phrase) == 2 else []
            for match in run:
                match.substitutes += tuple(substitutes)
                match.other_forms += tuple(forms)

    def _widen(self, match: Match) -> None:
        index, phrase = self._index, tuple(match.words)
        match.other_forms += tuple(other_forms.of_words(index, phrase))
        substitutes = [*other_forms.equivalents_of(index, self._table, phrase)]
        if len(phrase) == 1:
            substitutes += other_forms.relatives(index, phrase[0], match.is_prefix)
        match.substitutes = tuple(
            each for each in substitutes if each.phrase not in match.other_forms
        )

    def _figure(self, terms: list[Term], typed: str, figure: Figure) -> PlainWords:
        operator = terms[0].operator
        is_date = figure.kind is FigureKind.DATE
        proofs, hints = _date_terms(figure) if is_date else _number_terms(figure)
        match = Match("", words(typed), values=tuple((term,) for term in proofs))
        if figure.kind in (FigureKind.IDENTIFIER, FigureKind.PHONE):
            match.is_prefix = terms[-1].ends_in_prefix
        else:
            match.is_value_only = not self._words_must_do(match.words)
        self._sought.append(_described(operator, match))
        exact = [match, self._groups_apart(terms, figure)]
        # Typed apart, its words may be apart in the mail too, as in "du 3 au 7 juin 2024".
        apart = [Match("", words(term.value)) for term in terms if words(term.value)]
        unproved = [hints, combine(Logic.AND, apart)]
        days = [] if operator else periods.days(typed)
        if len(days) == 1:
            exact.append(self._during(typed, days[0]))
        else:
            unproved += [During(day.name, day.start, day.end) for day in days]
        return PlainWords(terms, _any_of(exact), combine(Logic.OR, unproved))

    def _period(self, terms: list[Term], typed: str) -> PlainWords | None:
        said = periods.with_whole_month(typed) if terms[-1].typing else typed
        period = periods.spoken_period(said, date.today())
        if not period:
            return None
        as_words = combine(Logic.AND, [self.match(term) for term in terms])
        earlier = [
            During(each.name, each.start, each.end)
            for each in periods.in_earlier_years(said, period)
        ]
        clause = _any_of([as_words, self._during(typed, period)])
        return PlainWords(terms, clause, combine(Logic.OR, earlier))

    def _groups_apart(self, terms: list[Term], figure: Figure) -> Node | None:
        """`2023 2024` may be one long number, but is as likely two."""
        has_long_group = any(len(term.value) >= LONGEST_PART for term in terms)
        if figure.kind is not FigureKind.IDENTIFIER or len(terms) == 1 or not has_long_group:
            return None
        return combine(Logic.AND, [each.clause for each in self.read(terms, joins_groups=False)])

    def _words_must_do(self, phrase: list[str]) -> bool:
        """An index that cannot be read again has no values, but so many digits are no accident."""
        is_long = sum(map(len, phrase)) >= _DIGITS_BEYOND_CHANCE
        return is_long and fulltext.lacks_values(self._index)

    def _during(self, typed: str, period: Period) -> Node:
        self._dates_read.append(f"“{typed}”: also mail of {period.name}")
        return During(f"during {period.name}", period.start, period.end)


def _is_digits(match: Match) -> bool:
    return len(match.words) == 1 and match.words[0].isdigit()


def _described(operator: Operator | None, match: Match) -> Match:
    """Completes a match with its columns and its description."""
    typed = " ".join(match.words) + ("…" if match.is_prefix else "")
    match.description = f"the value of “{typed}”" if match.is_value_only else f"“{typed}”"
    if operator:
        match.description = f"{operator.name}:{match.description}"
        match.columns = operator.columns
    return match


def _any_of(readings: list[Node | None]) -> Node:
    found = [reading for reading in readings if reading]
    # Several words stay in a group even of one reading, so that they make one clause.
    return found[0] if len(found) == 1 and isinstance(found[0], Match) else Group(Logic.OR, found)


# The terms of the index that prove a figure's value, and those that only hint at it.


def _number_terms(figure: Figure) -> tuple[list[str], Node | None]:
    proofs = [value_term(figure.value)]
    if figure.value.isalnum() and len(figure.value) > LONGEST_PART:
        proofs.append(figure.value)
    if figure.as_decimal:
        proofs.append(value_term(figure.as_decimal))
    others = () if figure.kind is FigureKind.AMOUNT else figure.maybe
    hints = [_with_term(term) for value in others for term in (value_term(value), value)]
    return proofs, combine(Logic.OR, [_hints_at(figure.value), *hints])


def _date_terms(figure: Figure) -> tuple[list[str], Node | None]:
    """03/02/2021 is a certain day only if the Date Order says which, typed or in mail."""
    days = periods.in_chosen_order(list(figure.days))
    spellings = {day: periods.in_chosen_order(_in_either_order(day)) for day in days}
    exact = [figure.value]
    if len(days) == 1:
        (day,) = days
        exact.append(day_value(day))
        if len(spellings[day]) == 1:
            exact += spellings[day]
    possible = [value for day in days for value in (day_value(day), *spellings[day])]
    hints = [value_term(value) for value in possible if value not in exact]
    hints += map(maybe_term, possible)
    proofs = [value_term(value) for value in dict.fromkeys(exact)]
    return proofs, combine(Logic.OR, map(_with_term, hints))


def _in_either_order(day: date) -> list[str]:
    """Day first, then month first. None for a day that is clear in either order."""
    if day.day > 12 or day.day == day.month:
        return []
    return [
        either_day_value(day.day, day.month, day.year),
        either_day_value(day.month, day.day, day.year),
    ]


def _hints_at(value: str, *, is_half_typed: bool = False) -> Node | None:
    """What may be this value, or goes on from it: with cents or, if it is half typed, anyhow."""
    terms = [maybe_term(value), value] if value.isalnum() else [maybe_term(value)]
    longer = _with_term(value_term(value if is_half_typed else value + POINT), is_prefix=True)
    return combine(Logic.OR, [*map(_with_term, terms), longer])


def _with_term(term: str, *, is_prefix: bool = False) -> Match:
    return Match("", [term], is_prefix=is_prefix, values=((term,),))
