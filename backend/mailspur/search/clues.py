"""How likely someone who looks for a message is to type one of its words.

People mostly remember a word of the subject or a name, and a word says more the fewer others stand
beside it.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import replace

from mailspur.index import fulltext
from mailspur.index.fulltext import MESSAGES
from mailspur.index.lookups import Features
from mailspur.index.matching import QueryPlan
from mailspur.query import tree
from mailspur.query.tree import Column, During, Logic, Match, Node
from mailspur.query.word_forms import FILLERS
from mailspur.text.terms import hidden_term

# The likelihood of a word in each part of a message, beside that of one in a text of usual length.
_SUBJECT = 6.0
_FILENAME = 6.0
_SENDER = 6.0
_IN_PERIOD = 4.0
_BORROWED = 0.1  # In a quotation or a signature.
_USUAL_WORDS = 5  # Of a subject, or of the files' names.
_USUAL_CHARACTERS = 1000
_FEWEST_CHARACTERS = 100
_LENGTH_EXPONENT = -0.4
# How much a word counts when it is there only in part, or as another.
_HALF_TYPED = 0.6
_OTHER_FORM = 0.3
_SUBSTITUTE = 0.2


def is_filler(clause: Node) -> bool:
    return isinstance(clause, Match) and FILLERS.issuperset(clause.words)


def is_barely_begun(clause: Node) -> bool:
    """`cr` is a word already, if it has an equivalent."""
    return isinstance(clause, Match) and clause.is_barely_begun and not clause.substitutes


def is_telling(clause: Node) -> bool:
    return not (is_filler(clause) or is_barely_begun(clause))


def brevity(message: Features) -> float:
    """Of what its sender wrote. It is 1 for a text of usual length."""
    return math.pow(max(message.length, _FEWEST_CHARACTERS) / _USUAL_CHARACTERS, _LENGTH_EXPONENT)


def _fewness(header: str) -> float:
    """Of its words, between the spaces that `Features` puts at each end. It is 1 for five."""
    return math.pow((header.count(" ") - 1) / _USUAL_WORDS, _LENGTH_EXPONENT)


class Clue:
    """One clause of a query: a word, a figure, a period, or a choice of them."""

    def __init__(self, clause: Node) -> None:
        self.clause = clause
        self.matches = [each for each in tree.matches_in(clause) if each.may_be_in(Column.SUBJECT)]
        self._periods = [each for each in tree.sought_in(clause) if isinstance(each, During)]
        # To be sought in folded text that has a space at each end.
        self._names = [f" {' '.join(match.words)} " for match in self.matches]
        weights: dict[str, float] = {}
        for match in self.matches:
            typed = " ".join(match.words)
            weights |= {f" {' '.join(each.phrase)} ": _SUBSTITUTE for each in match.substitutes}
            if match.is_prefix:
                weights[f" {typed}"] = _HALF_TYPED
            weights |= {f" {' '.join(form)} ": _OTHER_FORM for form in match.other_forms}
            weights |= {f" {typed} ": 1, f" {hidden_term(typed)} ": 1}
        self._weights = sorted(weights.items(), key=lambda each: -each[1])

    def names(self, sender: str) -> bool:
        """Whether it is in their name or address, whole and as it was typed."""
        return any(name in sender for name in self._names)

    def likelihoods(self, plan: QueryPlan, messages: dict[int, Features]) -> dict[int, float]:
        """For messages or files that are known to match it."""
        found = {key: self._in_headers(message) for key, message in messages.items()}
        in_text = {key: messages[key] for key, likelihood in found.items() if not likelihood}
        for key, message in in_text.items():
            found[key] = brevity(message)
        if is_barely_begun(self.clause):
            return found
        for key, weight in self._other_forms(plan, in_text).items():
            found[key] *= weight
        for key in self._borrowed(plan, in_text):
            found[key] = min(found[key] / 2, _BORROWED)  # Below own words, however long the text.
        return found

    def _in_headers(self, message: Features) -> float:
        likelihood = 0.0
        if any(period.start <= message.date < period.end for period in self._periods):
            likelihood += _IN_PERIOD
        if weight := self._weight_in(message.topic):
            likelihood += weight * _SUBJECT * _fewness(message.topic)
        if weight := self._weight_in(message.filenames):
            likelihood += weight * _FILENAME * _fewness(message.filenames)
        return likelihood + self._weight_in(message.sender) * _SENDER

    def _weight_in(self, text: str) -> float:
        for form, weight in self._weights:
            if form in text:
                return weight
        return 0

    def _other_forms(self, plan: QueryPlan, keys: Iterable[int]) -> dict[int, float]:
        """The weights of those that lack the word as it was typed."""
        match = self.clause
        if not isinstance(match, Match) or all(map(match.is_start_of, match.alternatives)):
            return {}
        as_typed = replace(match, other_forms=(), substitutes=())
        lacking = set(keys) - fulltext.holding(plan.index, plan.corpus, as_typed, keys)
        weights = dict.fromkeys(lacking, _SUBSTITUTE if match.substitutes else _OTHER_FORM)
        if match.substitutes and match.other_forms:
            own_forms = replace(match, substitutes=())
            holders = fulltext.holding(plan.index, plan.corpus, own_forms, lacking)
            weights |= dict.fromkeys(holders, _OTHER_FORM)
        return weights

    def _borrowed(self, plan: QueryPlan, messages: dict[int, Features]) -> set[int]:
        """Those that have it only in a quotation or a signature."""
        matches = [match for match in self.matches if not match.columns]
        words = tree.combine(Logic.OR, matches)
        if not words or plan.corpus is not MESSAGES:
            return set()
        doubtful = {seq for seq, message in messages.items() if message.has_own_text}
        doubtful -= fulltext.in_own_text(plan.index, words, doubtful)
        return doubtful - fulltext.outside_body(plan.index, words, doubtful)
