"""What typed words ask of the index: their forms, a figure's value, or a period."""

from __future__ import annotations

import re
from dataclasses import dataclass
from datetime import date

from mailspur.index import vocabulary
from mailspur.index.reader import Index
from mailspur.query import dates, numbers
from mailspur.query.operators import Operator, Value
from mailspur.query.parser import Term
from mailspur.query.tree import During, Group, Logic, Match, Node, combine
from mailspur.query.values import Period
from mailspur.search import forms
from mailspur.text.figures import LONGEST_PART, Figure, FigureKind, only_figure
from mailspur.text.folding import words
from mailspur.text.terms import phrase_of, value_term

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
                as_words = combine(Logic.AND, [self.match(first.operator, each) for each in terms])
                begun = numbers.of_value(typed.replace(" ", ""), is_half_typed=True)
                return PlainWords(terms, _any_of([as_words]), begun.unproved_match())
            if not first.operator and (period := dates.spoken_period(typed, date.today())):
                as_words = combine(Logic.AND, [self.match(None, term) for term in terms])
                return PlainWords(terms, _any_of([as_words, self._during(typed, period)]))
        match = self.match(first.operator, first)
        if match and _is_digits(match):
            value_terms = numbers.of_value(match.words[0], is_half_typed=match.is_prefix)
            return PlainWords([first], match, value_terms.unproved_match())
        return PlainWords([first], match) if match else None

    def match(
        self, operator: Operator | None, term: Term, *, negated: bool = False
    ) -> Match | None:
        """For one term by itself. None if it holds no word."""
        phrase = words(term.value)
        if not phrase:
            return None
        match = Match("", phrase)
        if (with_values := phrase_of(term.value)) != phrase:
            match.values = (tuple(with_values),)
            match.is_value_only = len(with_values) == 1 and not self._words_must_do(phrase)
        if negated:  # Half a word is never excluded: `-re` must not hide every "réunion".
            return _described(operator, match)
        if term.ends_in_prefix:
            match.is_prefix = True
            match.completions = vocabulary.completions(self._index, phrase)
        if not term.quoted:
            is_person = operator is not None and operator.value is Value.PERSON
            find_forms = forms.of_name if is_person else forms.of_words
            match.other_forms = tuple(find_forms(self._index, term.value))
            if _is_digits(match):
                match.values = ((value_term(phrase[0]),),)
        self._sought.append(_described(operator, match))
        return match

    def _figure(self, terms: list[Term], typed: str, figure: Figure) -> PlainWords:
        operator, value_terms = terms[0].operator, numbers.of_figure(figure)
        match = Match("", words(typed), values=tuple((term,) for term in value_terms.exact))
        if figure.kind in (FigureKind.IDENTIFIER, FigureKind.PHONE):
            match.is_prefix = terms[-1].ends_in_prefix
        else:
            match.is_value_only = not self._words_must_do(match.words)
        self._sought.append(_described(operator, match))
        exact = [match, self._groups_apart(terms, figure)]
        # Typed apart, its words may be apart in the mail too, as in "du 3 au 7 juin 2024".
        apart = [Match("", words(term.value)) for term in terms if words(term.value)]
        unproved = [value_terms.unproved_match(), combine(Logic.AND, apart)]
        days = [] if operator else dates.days(typed)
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
        return is_long and vocabulary.lacks_values(self._index)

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
