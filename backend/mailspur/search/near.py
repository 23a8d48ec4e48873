"""Near matches: what has most of the plain words, once typos are corrected and fillers set aside.

Operators, quotes and exclusions always hold.
"""

from __future__ import annotations

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations, islice

from mailspur.index import fulltext, lookups
from mailspur.index.lookups import Features
from mailspur.index.matching import QueryPlan
from mailspur.query import tree
from mailspur.query.tree import Logic, Match, Node, combine
from mailspur.query.word_forms import FILLERS
from mailspur.search.hits import Shortfall
from mailspur.search.ranking import SoughtForms
from mailspur.search.resolve import ResolvedQuery
from mailspur.search.similar_words import corrections, relatives
from mailspur.search.typed_words import PlainWords
from mailspur.text.folding import words

_MOST_CLUES = 8  # Of a longer query, the rarest words.
_MOST_QUERIES = 24
_ENOUGH_CANDIDATES = 60
_COMMON = 1000  # Counting stops here.

# For the score.
_USUAL_BODY = 2000
_LENGTH_MATTERS = 0.15
_IN_HEADERS = 1.6
_FACTOR_FOR_A_YEAR = 0.997


@dataclass(eq=False)
class _Clue:
    """Plain words that tell something of the message."""

    plain: PlainWords
    stand_ins: list[str]  # A typo's correction, or words of the same family.
    clause: Node  # The plain words or any stand-in.
    rarity: float  # Zero if nothing has it.


class NearMatches:
    def __init__(self, plan: QueryPlan, query: ResolvedQuery) -> None:
        self._plan = plan
        self._plain = query.plain
        # By identity, since the same word in quotes makes an equal clause, and that one binds.
        loose = [id(plain.clause) for plain in query.plain]
        self._binding = [clause for clause in plan.clauses if id(clause) not in loose]
        telling = {plain.typed.lower(): plain for plain in query.plain if not _is_filler(plain)}
        self._clues = [self._clue(plain) for plain in telling.values()]
        self._held: dict[int, tuple[_Clue, ...]] = {}  # The clues that each key has.

    @property
    def stand_ins(self) -> list[Match]:
        found = [Match("", [word]) for clue in self._clues for word in clue.stand_ins]
        for clue in self._clues:
            found += tree.matches_in(clue.plain.unproved)
        return found

    def best_first(self) -> list[int]:
        """The keys of messages or files. Exact matches are among them."""
        if len(self._plain) < 2 and not self.stand_ins:
            return []
        held = self._held
        for clues in islice(self._combinations(), _MOST_QUERIES):
            for key in islice(self._walk([clue.clause for clue in clues]), _ENOUGH_CANDIDATES):
                held.setdefault(key, clues)
            if len(held) >= _ENOUGH_CANDIDATES:
                break
        shift, now = self._plan.corpus.shift, time.time()
        features = lookups.features(self._plan.index, {key >> shift for key in held})
        weighted = {
            clue: (SoughtForms(tree.matches_in(clue.clause)[0]), clue.rarity)
            for clue in self._clues
        }

        def score(key: int) -> float:
            rarities = [weighted[clue] for clue in held[key]]
            return _score(features[key >> shift], rarities, now)

        return sorted(held, key=score, reverse=True)

    def plan_for(self, key: int) -> QueryPlan:
        """Finds what comes as near as this key, which is taken from `best_first`."""
        return self._plan_with([clue.clause for clue in self._held[key]])

    def shortfalls(self, keys: list[int]) -> list[Shortfall]:
        """What each of these lacks."""
        found = {key: Shortfall() for key in keys}
        for plain in {plain.typed.lower(): plain for plain in self._plain}.values():
            lacking = set(keys) - self._holding(plain.clause, keys)
            for key in lacking:
                found[key].missing.append(plain.typed)
                if _is_filler(plain):
                    found[key].fillers.append(plain.typed)
            if plain.unproved:
                for key in self._holding(plain.unproved, list(lacking)):
                    found[key].unproved.append(plain.typed)
            stand_ins = next((clue.stand_ins for clue in self._clues if clue.plain is plain), [])
            for word in stand_ins:
                for key in self._holding(Match("", [word]), list(lacking)):
                    found[key].corrected[plain.typed] = word
                    lacking.remove(key)
        return [found[key] for key in keys]

    def _holding(self, clause: Node, keys: list[int]) -> set[int]:
        if not keys:
            return set()
        if tree.is_text(clause):
            return fulltext.holding(self._plan.index, self._plan.corpus, clause, keys)
        return set(self._plan.of_another(clause).walk(keys))

    def _clue(self, plain: PlainWords) -> _Clue:
        index, corpus = self._plan.index, self._plan.corpus
        clause = plain.clause
        stand_ins: list[str] = []
        if plain.unproved:
            clause = tree.Group(Logic.OR, [clause, plain.unproved])
        if not tree.is_text(clause):  # A period.
            return _Clue(plain, stand_ins, clause, self._rarity(_COMMON))
        if isinstance(clause, Match) and len(clause.words) == 1:
            (word,) = clause.words
            if not fulltext.frequency(index, corpus, clause, up_to=1):
                stand_ins = corrections(index, corpus, plain.typed)[:1]
            family = relatives(index, stand_ins[0] if stand_ins else word)
            stand_ins += [other for other in family if not clause.covers(other)]
            other_forms = (*clause.other_forms, *((other,) for other in stand_ins))
            clause = replace(clause, other_forms=other_forms)
        frequency = fulltext.frequency(index, corpus, clause, up_to=_COMMON)
        return _Clue(plain, stand_ins, clause, self._rarity(frequency))

    def _rarity(self, frequency: int) -> float:
        return math.log(1 + self._plan.index.state.messages / frequency) if frequency else 0

    def _combinations(self) -> list[tuple[_Clue, ...]]:
        """Those of half the clues or more, the rarest first: each comes before its own parts."""
        usable = [clue for clue in self._clues if clue.rarity]
        usable = sorted(usable, key=lambda clue: -clue.rarity)[:_MOST_CLUES]
        fewest = max(1, math.ceil(min(len(self._clues), _MOST_CLUES) / 2))
        sizes = range(fewest, len(usable) + 1)
        found = [clues for size in sizes for clues in combinations(usable, size)]
        return sorted(found, key=lambda clues: -sum(clue.rarity for clue in clues))

    def _walk(self, clauses: list[Node]) -> Iterator[int]:
        """The matches of the query, with these in place of its plain words."""
        if all(map(tree.is_text, [*clauses, *(each.clause for each in self._plain)])):
            return self._plan.walk(text=[*filter(tree.is_text, self._binding), *clauses])
        return self._plan_with(clauses).walk()

    def _plan_with(self, clauses: list[Node]) -> QueryPlan:
        return self._plan.of_another(combine(Logic.AND, [*self._binding, *clauses]))


def _is_filler(plain: PlainWords) -> bool:
    is_barely_begun = isinstance(plain.clause, Match) and plain.clause.is_barely_begun
    return is_barely_begun or FILLERS.issuperset(words(plain.typed))


def _score(message: Features, rarities: list[tuple[SoughtForms, float]], now: float) -> float:
    """For a message that has only some of the words, given with how rare each of those is.

    Rare words count most. In a subject or a name they count again, and in a long body for less.
    """
    headers = f" {message.topic} | {message.sender} | {message.filenames} "
    length = max(message.body_length, _USUAL_BODY / 4) / _USUAL_BODY
    in_body = 1 / (1 - _LENGTH_MATTERS + _LENGTH_MATTERS * length)
    score = 0.0
    for forms, rarity in rarities:
        score += rarity * max(in_body, _IN_HEADERS * forms.presence_in(headers))
    years = max(0, now - message.date) / (365 * 86_400)
    return score * math.pow(_FACTOR_FOR_A_YEAR, years)
