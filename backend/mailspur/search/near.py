"""Near matches: what has most of the plain words, once typos are corrected and fillers set aside.

Operators, quotes and exclusions always hold.
"""

from __future__ import annotations

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations, islice

from mailspur.index import candidates
from mailspur.index.matching import Plan
from mailspur.query import tree
from mailspur.query.fillers import FILLERS
from mailspur.query.scoring import Forms, near_score
from mailspur.query.tree import Logic, Match, Node, combine
from mailspur.search import spelling
from mailspur.search.hits import Shortfall
from mailspur.search.relatives import relatives
from mailspur.search.resolve import ResolvedQuery
from mailspur.search.typed_words import PlainWords
from mailspur.text.folding import words

_MOST_CLUES = 8  # Of a longer query, the rarest words.
_MOST_QUERIES = 24
_ENOUGH_CANDIDATES = 60
_COMMON = 1000  # Counting stops here.


@dataclass(eq=False)
class _Clue:
    """Plain words that tell something of the message."""

    plain: PlainWords
    stand_ins: list[str]  # A typo's correction, or words of the same family.
    clause: Node  # The plain words or any stand-in.
    rarity: float  # Zero if nothing has it.


class NearMatches:
    def __init__(self, plan: Plan, query: ResolvedQuery) -> None:
        self._plan = plan
        self._query = query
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
        if len(self._query.plain) < 2 and not self.stand_ins:
            return []
        held = self._held
        for clues in islice(self._combinations(), _MOST_QUERIES):
            for key in islice(self._walk([clue.clause for clue in clues]), _ENOUGH_CANDIDATES):
                held.setdefault(key, clues)
            if len(held) >= _ENOUGH_CANDIDATES:
                break
        shift, now = self._plan.corpus.shift, time.time()
        features = candidates.features(self._plan.index, {key >> shift for key in held})
        weighted = {
            clue: (Forms(tree.matches_in(clue.clause)[0]), clue.rarity) for clue in self._clues
        }

        def score(key: int) -> float:
            rarities = [weighted[clue] for clue in held[key]]
            return near_score(features[key >> shift], rarities, now)

        return sorted(held, key=score, reverse=True)

    def plan_for(self, key: int) -> Plan:
        """Finds what comes as near as this key, which is taken from `best_first`."""
        return self._plan_with([clue.clause for clue in self._held[key]])

    def shortfalls(self, keys: list[int]) -> list[Shortfall]:
        """What each of these lacks."""
        found = {key: Shortfall() for key in keys}
        for plain in {plain.typed.lower(): plain for plain in self._query.plain}.values():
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
        index, corpus = self._plan.index, self._plan.corpus
        if not keys:
            return set()
        if tree.is_text(clause):
            return candidates.holding(index, corpus, clause, keys)
        return set(Plan(index, corpus, clause, self._query.scope).walk(keys))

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
            if not candidates.frequency(index, corpus, clause, up_to=1):
                stand_ins = spelling.corrections(index, corpus, plain.typed)[:1]
            family = relatives(index, stand_ins[0] if stand_ins else word)
            stand_ins += [other for other in family if not clause.covers(other)]
            other_forms = (*clause.other_forms, *((other,) for other in stand_ins))
            clause = replace(clause, other_forms=other_forms)
        frequency = candidates.frequency(index, corpus, clause, up_to=_COMMON)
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
        if all(map(tree.is_text, [*clauses, *(each.clause for each in self._query.plain)])):
            return self._plan.walk(text=[*filter(tree.is_text, self._binding()), *clauses])
        return self._plan_with(clauses).walk()

    def _plan_with(self, clauses: list[Node]) -> Plan:
        whole = combine(Logic.AND, [*self._binding(), *clauses])
        return Plan(self._plan.index, self._plan.corpus, whole, self._query.scope)

    def _binding(self) -> list[Node]:
        plain = [id(each.clause) for each in self._query.plain]
        return [each for each in tree.clauses(self._query.tree) if id(each) not in plain]


def _is_filler(plain: PlainWords) -> bool:
    is_barely_begun = isinstance(plain.clause, Match) and plain.clause.is_barely_begun
    return is_barely_begun or FILLERS.issuperset(words(plain.typed))
