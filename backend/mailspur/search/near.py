"""Near matches: what has the telling words of a query, once its slips are mended.

Operators, quotes and exclusions always hold.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from typing import Any

from mailspur.index import fulltext
from mailspur.index.fulltext import MESSAGES
from mailspur.index.lookups import Features
from mailspur.index.matches import Matches
from mailspur.index.matching import QueryPlan
from mailspur.query import tree
from mailspur.query.tree import Group, Logic, Match, Node, combine
from mailspur.search.answer import Answer
from mailspur.search.candidates import candidates, in_headers
from mailspur.search.clues import Clue, brevity, is_telling
from mailspur.search.hits import Shortfall
from mailspur.search.ranking import Ranking, Score, features_of
from mailspur.search.resolve import ResolvedQuery
from mailspur.search.similar_words import likely_meant
from mailspur.search.typed_words import PlainWords

_MOST_WORDS = 8  # Of a longer query, the rarest.
_MOST_QUERIES = 24
_ENOUGH_CANDIDATES = 60
_COMMON = 1000  # Counting stops here.
_LEAST_SHARE = 0.3  # Of the rarity of all the words.
# The likelihood of typing a word that a message lacks, if all others have it, and how that falls.
_MISREMEMBERED = 0.12
_RARITY_MATTERS = 0.65
# For the evidence, of which 1 would single out one message of them all.
_PROMINENCE_MATTERS = 1.5
_LACKING_MATTERS = 0.5
_CONVINCING = 1.0
_PLAUSIBLE = 0.3
_CLOSE_TO_THE_BEST = 0.15  # Of its likelihood.


@dataclass(eq=False)
class _Word:
    """Plain words, which a near match may lack."""

    plain: PlainWords
    clue: Clue  # They, or what they may stand for.
    rarity: float
    is_known: bool = True
    meant: Match | None = None
    likelihoods: dict[int, float] = field(default_factory=dict)  # Of the candidates that have it.


class NearMatches:
    """It looks nothing up until it is asked for scores."""

    def __init__(self, plan: QueryPlan, query: ResolvedQuery) -> None:
        self._plan = plan
        self._plain = list({plain.typed.lower(): plain for plain in query.plain}.values())
        # By identity, since the same word in quotes makes an equal clause, and that one binds.
        loose = [id(plain.clause) for plain in query.plain]
        self._binding = [clause for clause in plan.clauses if id(clause) not in loose]

    @cached_property
    def _words(self) -> list[_Word]:
        return [self._word(plain) for plain in self._plain if is_telling(plain.clause)]

    def scores(self, best_exact: float = 0, *, by_headers: bool = False) -> dict[int, Score]:
        """Of the messages or files that earn a row. `by_headers` is quicker, and finds fewer."""
        keys = self._candidates(enough=0 if by_headers else _ENOUGH_CANDIDATES)
        messages = features_of(self._plan, sorted(keys, reverse=True))
        likelihoods = {}
        for word in self._words:
            holders = {key: messages[key] for key in self._holding(word.clue.clause, keys)}
            word.likelihoods = word.clue.likelihoods(self._plan, holders)
            if_lacking = _MISREMEMBERED / math.exp(word.rarity * _RARITY_MATTERS)
            likelihoods[word.clue] = dict.fromkeys(keys, if_lacking) | word.likelihoods
        whole = [key for key in keys if all(key in word.likelihoods for word in self._words)]
        for exact in self._plan.walk(whole):
            del messages[exact]
        ranking = Ranking(self._plan, [*map(Clue, self._binding), *likelihoods])
        scores = ranking.scores(messages, likelihoods)
        best = max([best_exact, *(each.likelihood for each in scores.values())])
        close = best * _CLOSE_TO_THE_BEST
        return {
            key: score
            for key, score in scores.items()
            if self._earns_a_row(key, messages[key], is_close=score.likelihood >= close)
        }

    def plan_for(self, key: int) -> QueryPlan:
        """Finds what comes as near as this key, which has been scored."""
        return self._plan_with(word for word in self._words if key in word.likelihoods)

    def explain(self, answer: Answer[Any], keys: list[int]) -> None:
        """Say what each of the answer's near matches, which have these keys, lacks."""
        shortfalls = {key: Shortfall() for key in keys}
        for plain in self._plain if keys else ():
            word = next((word for word in self._words if word.plain is plain), None)
            lacking = set(keys) - self._holding(plain.clause, set(keys))
            for key in lacking:
                shortfalls[key].missing.append(plain.typed)
                if not word:
                    shortfalls[key].fillers.append(plain.typed)
            if word and (stand_in := word.meant or plain.unproved):
                answer.stand_ins += tree.matches_in(stand_in)
                for key in self._holding(stand_in, lacking):
                    if word.meant:
                        shortfalls[key].corrected[plain.typed] = word.meant.words[0]
                    else:
                        shortfalls[key].unproved.append(plain.typed)
        for hit, key in zip(answer.near, keys):
            hit.shortfall = shortfalls[key]

    def _word(self, plain: PlainWords) -> _Word:
        index, corpus, clause = self._plan.index, self._plan.corpus, plain.clause
        meant, frequency = None, self._frequency(clause)
        if isinstance(clause, Match):
            meant = likely_meant(index, corpus, clause, frequency)
        if stand_in := meant or plain.unproved:
            clause = Group(Logic.OR, [clause, stand_in])
            frequency = self._frequency(clause)
        rarity = math.log(1 + index.state.messages / max(1, frequency))
        return _Word(plain, Clue(clause), rarity, is_known=frequency > 0, meant=meant)

    def _frequency(self, clause: Node) -> int:
        if not tree.is_text(clause):  # A period.
            return _COMMON
        return fulltext.frequency(self._plan.index, self._plan.corpus, clause, up_to=_COMMON)

    def _candidates(self, enough: int) -> set[int]:
        """Once there are `enough`, one that lacks a word needs the others in its headers."""
        keys: set[int] = set()
        for words in self._choices()[:_MOST_QUERIES]:
            plan = self._plan_with(words)
            if plan.clauses == self._plan.clauses:
                continue
            if len(keys) < enough or len(words) == len(self._words):
                keys.update(candidates(Matches(plan)))
            elif len(words) > 1 and plan.corpus is MESSAGES:
                keys.update(in_headers(plan))
        return keys

    def _choices(self) -> list[tuple[_Word, ...]]:
        """Of most of the words, or of those that tell enough. The most telling come first."""
        rarest = sorted(self._words, key=lambda word: -word.rarity)[:_MOST_WORDS]
        known = [word for word in self._words if word in rarest and word.is_known]
        choices = [each for size in range(2, len(known) + 1) for each in combinations(known, size)]
        choices += [(word,) for word in rarest if word.is_known][:1]
        least = _LEAST_SHARE * _rarity_of(rarest)
        enough = [
            each for each in choices if len(each) > len(rarest) / 2 or _rarity_of(each) >= least
        ]
        return sorted(enough, key=_rarity_of, reverse=True)

    def _earns_a_row(self, key: int, message: Features, *, is_close: bool) -> bool:
        """A long text has many words by chance. One that `is_close` to the best needs less."""
        held = [word for word in self._words if key in word.likelihoods]
        lacking = [word for word in self._words if word not in held]
        prominence = math.log(math.prod(word.likelihoods[key] for word in held) * brevity(message))
        evidence = (
            _rarity_of(held)
            - _LACKING_MATTERS * _rarity_of(lacking)
            + _PROMINENCE_MATTERS * prominence
        ) / math.log(1 + self._plan.index.state.messages)
        if is_close:
            return evidence >= _PLAUSIBLE or not lacking
        return evidence >= _CONVINCING and len(held) > 1

    def _holding(self, clause: Node, keys: set[int]) -> set[int]:
        if not keys:
            return set()
        if tree.is_text(clause):
            return fulltext.holding(self._plan.index, self._plan.corpus, clause, keys)
        return set(self._plan.of_another(clause).walk(keys))

    def _plan_with(self, words: Iterable[_Word]) -> QueryPlan:
        clauses = [*self._binding, *(word.clue.clause for word in words)]
        return self._plan.of_another(combine(Logic.AND, clauses))


def _rarity_of(words: Iterable[_Word]) -> float:
    return sum(word.rarity for word in words)
