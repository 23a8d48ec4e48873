"""Which matches take the rows that a launcher shows without scrolling."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import chain

from mailspur.index.matches import Matches
from mailspur.search.answer import FIRST_SCREEN
from mailspur.search.candidates import candidates
from mailspur.search.conversation_rows import ConversationRows
from mailspur.search.near import NearMatches
from mailspur.search.ranking import Ranking, Score, best_first

_TOP_HITS = 3
# Near matches may take so many rows from exact ones, if so many words were typed.
_MOST_ROWS_TAKEN = 3
_FEWEST_WORDS = 3  # Half of two words is no strong match.
# An exact match that scores more is beaten only by words in a near match's headers.
_WEAK = Score(is_wanted=True, likelihood=0.1)
_UNSCORED = Score(is_wanted=True, likelihood=0)  # Of a match that was no candidate.


@dataclass
class FirstScreen:
    """Messages by their `seq`, in the order of their rows."""

    top_hits: list[int]
    next_best: list[int]  # Newest first.
    near: list[int]


def by_date(matches: Matches, rows: ConversationRows, near: NearMatches) -> FirstScreen:
    newest = rows.first_of_each(matches, FIRST_SCREEN)
    room = FIRST_SCREEN - len(newest)
    nearest = rows.first_of_each(best_first(near.scores()), room, besides=newest) if room else []
    return FirstScreen([], newest, nearest)


def by_merit(
    matches: Matches, rows: ConversationRows, near: NearMatches, ranking: Ranking
) -> FirstScreen:
    scores = ranking.scores(candidates(matches))
    top_hits = rows.first_of_each(best_first(scores), _TOP_HITS)
    if ranking.word_count == 1:
        preferred = _newest_but_for_newsletters(scores, rows.first_of_each(matches, FIRST_SCREEN))
    else:
        preferred = best_first(scores)
    # A long conversation may have had most of the candidates, so any other match comes after them.
    others = rows.first_of_each(
        chain(preferred, matches), FIRST_SCREEN - len(top_hits), besides=top_hits
    )

    room = FIRST_SCREEN - len(top_hits) - len(others)
    near_scores = {}
    if room or ranking.word_count >= _FEWEST_WORDS:
        best_exact = scores[top_hits[0]].likelihood if top_hits else 0
        is_hard_to_beat = not room and scores.get(others[-1], _UNSCORED) > _WEAK
        near_scores = near.scores(best_exact, by_headers=is_hard_to_beat)
    most = room + _MOST_ROWS_TAKEN
    nearest = rows.first_of_each(best_first(near_scores), most, besides=[*top_hits, *others])
    taken = nearest[:room]
    for seq in nearest[room:]:
        if others and near_scores[seq] > scores.get(others[-1], _UNSCORED):
            others.pop()
            taken.append(seq)
    return FirstScreen(top_hits, list(matches.plan.walk(others, text=[])), taken)


def _newest_but_for_newsletters(scores: dict[int, Score], newest: list[int]) -> list[int]:
    """One word tells too little to pass over any other new mail."""
    return [
        seq
        for seq in [*newest, *sorted(scores, reverse=True)]
        if scores.get(seq, _UNSCORED).is_wanted
    ]
