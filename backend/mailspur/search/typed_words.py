"""What typed words ask of the index: their forms, a figure's value, or a period.

The query is widened, and the index is not: this works on one that can no longer be rebuilt.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from datetime import date
from itertools import product

from mailspur.index import contacts, fulltext
from mailspur.index.reader import Index, remembered
from mailspur.query import periods, word_forms
from mailspur.query.operators import Operator, Value
from mailspur.query.parser import Term
from mailspur.query.periods import Period
from mailspur.query.tree import During, Group, Logic, Match, Node, Phrase, combine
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

_LONGEST_COMPOUND = 3  # Words, as in "arc-en-ciel".
_DIGITS_BEYOND_CHANCE = 6
_HALF_TYPED_AMOUNT = re.compile(r"[1-9][0-9]{0,2}(?: [0-9]{3})* [0-9]{1,2}")


@dataclass(eq=False)
class PlainWords:
    """A word, or neighbours that are read together."""

    terms: list[Term]
    clause: Node
    unproved: Node | None = None  # What could be the same figure, and may as well be another.

    @property
    def typed(self) -> str:
        return " ".join(term.value for term in self.terms)


class WordReader:
    def __init__(self, index: Index, sought: list[Match], dates_read: list[str]) -> None:
        """It adds to `sought` the words to rank by, and to `dates_read` what a period stood for."""
        self._index = index
        self._sought = sought
        self._dates_read = dates_read

    def start_of(self, run: list[Term], *, joins_groups: bool = True) -> PlainWords | None:
        """The longest start of a run that is a figure or a period; failing that, its first word."""
        first = run[0]
        for length in range(len(run), 0, -1):
            terms = run[:length]
            typed = " ".join(term.value for term in terms).rstrip(",.;?!")
            is_a_word = typed.isdigit() and not typed.startswith("00")  # 00 dials a country.
            figure = None if is_a_word else only_figure(typed)
            if figure and (joins_groups or figure.kind is not FigureKind.IDENTIFIER):
                return self._figure(terms, typed, figure)
            if terms[-1].typing and _HALF_TYPED_AMOUNT.fullmatch(typed):
                as_words = combine(Logic.AND, [self.match(each) for each in terms])
                begun = _hints_at(typed.replace(" ", ""), is_half_typed=True)
                return PlainWords(terms, _any_of([as_words]), begun)
            if not first.operator and (period := periods.spoken_period(typed, date.today())):
                as_words = combine(Logic.AND, [self.match(term) for term in terms])
                return PlainWords(terms, _any_of([as_words, self._during(typed, period)]))
        match = self.match(first)
        if match and _is_digits(match):
            unproved = _hints_at(match.words[0], is_half_typed=match.is_prefix)
            return PlainWords([first], match, unproved)
        return PlainWords([first], match) if match else None

    def match(self, term: Term) -> Match | None:
        """For one term by itself. None if it holds no word."""
        operator, phrase = term.operator, words(term.value)
        if not phrase:
            return None
        match = Match("", phrase)
        if (with_values := phrase_of(term.value)) != phrase:
            match.values = (tuple(with_values),)
            match.is_value_only = len(with_values) == 1 and not self._words_must_do(phrase)
        if term.excluded:  # Half a word is never excluded: `-re` must not hide every "réunion".
            return _described(operator, match)
        match.is_prefix = term.ends_in_prefix
        if not term.quoted:
            is_person = operator is not None and operator.value is Value.PERSON
            find_forms = _forms_of_name if is_person else _forms_of_words
            match.other_forms = tuple(find_forms(self._index, term.value))
            if _is_digits(match):
                match.values = ((value_term(phrase[0]),),)
        self._sought.append(_described(operator, match))
        return match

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

    def _groups_apart(self, terms: list[Term], figure: Figure) -> Node | None:
        """`2023 2024` may be one long number, but is as likely two."""
        has_long_group = any(len(term.value) >= LONGEST_PART for term in terms)
        if figure.kind is not FigureKind.IDENTIFIER or len(terms) == 1 or not has_long_group:
            return None
        clauses = []
        while terms:
            read = self.start_of(terms, joins_groups=False)
            clauses.append(read.clause if read else None)
            terms = terms[len(read.terms) if read else 1 :]
        return combine(Logic.AND, clauses)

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
    if match.other_forms:
        others = ", ".join(f"“{' '.join(form)}”" for form in match.other_forms)
        match.description += f" (or {others})"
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


# The other ways that the index holds what was typed.


@remembered
def _forms_of_words(index: Index, typed: str) -> list[Phrase]:
    """A word or a compound in the other number, and as a correspondent spells their name."""
    phrase = words(typed)
    if len(phrase) > _LONGEST_COMPOUND:
        return []
    either_number = [[word, *word_forms.other_numbers(word)] for word in phrase]
    _as_typed, *others = product(*either_number)
    return _held(index, others) + _forms_of_name(index, typed)


@remembered
def _forms_of_name(index: Index, typed: str) -> list[Phrase]:
    """Only the names of correspondents are respelled, or "oeuvre" would find "ouvre"."""
    phrase = tuple(words(typed))
    as_typed = word_forms.name_spellings(typed)
    guesses = word_forms.name_guesses(phrase[0]) if len(phrase) == 1 else []
    if not guesses and len(as_typed) == 1:
        return []
    forms: set[Phrase] = set()
    for spelling in _held(index, [*as_typed, *guesses]):
        if spelling == phrase and len(as_typed) == 1:
            continue
        for name in contacts.names_holding(index, spelling):
            for part in map(word_forms.name_spellings, word_forms.name_parts(name)):
                if part & as_typed:
                    forms |= part | as_typed
    return _held(index, sorted(forms - {phrase}))


def _held(index: Index, phrases: list[Phrase]) -> list[Phrase]:
    """Those that some message has. Leaving out the others keeps each later query small."""
    if not phrases:
        return []
    known = fulltext.known_words(index, frozenset(word for phrase in phrases for word in phrase))
    return [
        phrase
        for phrase in dict.fromkeys(phrases)
        if phrase and known.issuperset(phrase)
        if len(phrase) == 1 or fulltext.has_phrase(index, *phrase)
    ]
