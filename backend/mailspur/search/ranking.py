"""How well a message fits a query, whether it is an exact match or a near one.

Its score is how likely someone looking for it would have typed this query. So the likelihoods of
the query's clues multiply, and so do those of its age and of its kind.
"""

from __future__ import annotations

import math
import time
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from mailspur.index import lookups
from mailspur.index.lookups import Features
from mailspur.index.matching import QueryPlan
from mailspur.search.clues import Clue, brevity, is_barely_begun, is_filler

_EXACT_SUBJECT = 4.0
_NO_SUBJECT = 4.0  # Its text is then all that can be remembered.
_FROM_THAT_PERSON = 1e6
_BULK = 0.5
_NAMED_NEWSLETTERS = 2  # No more, as its name may be an ordinary word, such as a trade.
_AGE_EXPONENT = -0.3  # For one word. The more are typed, the less age has to tell.
_MONTH = 30 * 86_400


class Score(NamedTuple):
    """The greater is the better."""

    is_wanted: bool  # False only for a newsletter that the query does not ask for.
    likelihood: float


class Ranking:
    def __init__(self, plan: QueryPlan, clues: Iterable[Clue]) -> None:
        self._plan = plan
        worded = [clue for clue in clues if clue.matches]
        self._typed = {word for clue in worded for word in clue.matches[0].words}
        self._clues = [clue for clue in worded if not is_filler(clue.clause)] or worded
        self.word_count = sum(not is_barely_begun(clue.clause) for clue in self._clues)

    def scores(
        self, keys: Iterable[int], known: Mapping[Clue, Mapping[int, float]] | None = None
    ) -> dict[int, Score]:
        """The keys match every clue, except those whose likelihoods are `known`."""
        messages = features_of(self._plan, keys)
        known = known or {}
        likelihoods = [
            known[clue] if clue in known else clue.likelihoods(self._plan, messages)
            for clue in self._clues
        ]
        named = {
            key
            for clue in self._clues
            if not is_barely_begun(clue.clause)
            for key, message in messages.items()
            if clue.names(message.sender)
        }
        # Whoever names a shop is after the ticket, if there is one, and not its adverts.
        is_after_a_newsletter = all(messages[key].is_newsletter for key in named)
        now, exponent = time.time(), _AGE_EXPONENT / max(1, self.word_count)
        scores = {}
        for key, message in messages.items():
            likelihood = math.prod([each[key] for each in likelihoods])
            if self.word_count > 1:  # A long text brings several words together by chance.
                likelihood *= brevity(message)
            if key in named and self.names_sender(message.sender):
                likelihood = _FROM_THAT_PERSON  # Whatever they wrote about, the latest comes first.
            elif self._typed == set(message.topic.split()):
                likelihood *= _EXACT_SUBJECT
            elif message.topic.isspace():
                likelihood *= _NO_SUBJECT
            if message.is_bulk and not (is_after_a_newsletter and key in named):
                likelihood *= _BULK
            likelihood *= (1 + max(0, now - message.date) / _MONTH) ** exponent
            scores[key] = Score(not message.is_newsletter, likelihood)
        if is_after_a_newsletter:
            for key in sorted(named, key=scores.__getitem__)[-_NAMED_NEWSLETTERS:]:
                scores[key] = scores[key]._replace(is_wanted=True)
        return scores

    def names_sender(self, sender: str) -> bool:
        return bool(self.word_count) and all(clue.names(f" {sender} ") for clue in self._clues)


def features_of(plan: QueryPlan, keys: Iterable[int]) -> dict[int, Features]:
    """A file has those of its message."""
    seqs = {key: key >> plan.corpus.shift for key in keys}
    features = lookups.features(plan.index, set(seqs.values()))
    return {key: features[seq] for key, seq in seqs.items()}


def best_first(scores: dict[int, Score]) -> list[int]:
    return sorted(scores, key=scores.__getitem__, reverse=True)
