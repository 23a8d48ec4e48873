"""Words of the index that are like a typed one: what a slip or a short form was meant for.

They are not the same word, so only near matches and suggestions use them.
"""

from __future__ import annotations

from string import ascii_lowercase

from mailspur.index import fulltext
from mailspur.index.fulltext import Corpus
from mailspur.index.reader import Index, remembered
from mailspur.query.tree import Match
from mailspur.search import equivalents, other_forms
from mailspur.text.folding import words

_CORRECTED_LENGTHS = range(4, 25)
_SHORTEST_WITH_TWO_SLIPS = 9
_SHARED_START = 3  # Letters.
_MOST_UNSHARED_LETTERS = 3  # A quick test, which spares most words the slow one.
_COMMON = 50  # Counting stops here.

_SHORTEST_MENDED = 5  # A shorter word is one slip from too many, and only gets a suggestion.
_RARE = 10  # So many messages may have made the same slip.
_SHORTEST_SHARED_SLIP = 6  # A shorter word that others have typed is a word.
_LEFT_OUT_OF_A_SHORT_FORM = range(4, 12)  # Letters. With fewer, "format" would be "formation".


def likely_meant(index: Index, corpus: Corpus, match: Match, frequency: int) -> Match | None:
    """The word that stands in for one that few messages have, or none."""
    word = " ".join(match.words)
    if frequency > _RARE or not word.isalpha() or equivalents.table().of((word,)):
        return None
    guesses = []
    if not frequency and len(word) >= _SHORTEST_MENDED:
        guesses = corrections(index, corpus, word)
    elif len(word) >= _SHORTEST_SHARED_SLIP:
        guesses = _one_slip_away(index, corpus, word, range(1, len(word)))
    if not match.is_prefix and not guesses:
        guesses = _in_full(index, corpus, word)
    for guess in guesses:
        meant = Match("", [guess], other_forms=tuple(other_forms.of_words(index, (guess,))))
        is_found_anyway = (guess,) in match.alternatives or match.is_start_of((guess,))
        # The more messages have the typed word, the more must have the other.
        needed = max(frequency, 1) ** 2
        if fulltext.frequency(index, corpus, meant, up_to=needed) == needed and not is_found_anyway:
            return meant
    return None


@remembered
def _in_full(index: Index, corpus: Corpus, start: str) -> list[str]:
    """Such as "rénovation" for `réno`."""
    if len(start) not in _CORRECTED_LENGTHS:
        return []
    lengths = range(len(start) + 1, len(start) + _LEFT_OUT_OF_A_SHORT_FORM.stop)
    longer = _commonest_first(fulltext.word_frequencies(index, corpus, start, lengths))[:1]
    return [word for word in longer if len(word) - len(start) in _LEFT_OUT_OF_A_SHORT_FORM]


@remembered
def corrections(index: Index, corpus: Corpus, typed: str) -> list[str]:
    """Words one slip away, commonest first; failing those, two slips away with the same start."""
    word = " ".join(words(typed))
    if not word.isalpha() or len(word) not in _CORRECTED_LENGTHS:
        return []
    # Trying every slip takes longer than a search. The slip cannot come after the first start that
    # no word has, and is seldom in the first letter.
    known_start = next(
        (n for n in range(len(word), 0, -1) if fulltext.has_prefix(index, word[:n])), 0
    )
    return (
        _one_slip_away(index, corpus, word, range(1, known_start + 1))
        or _one_slip_away(index, corpus, word, range(1))
        or _two_slips_away(index, corpus, word)
    )


@remembered
def _one_slip_away(index: Index, corpus: Corpus, word: str, positions: range) -> list[str]:
    counts = {
        slip: fulltext.frequency(index, corpus, Match("", [slip]), up_to=_COMMON)
        for slip in fulltext.known_words(index, frozenset(_slips(word, positions)))
    }
    return _commonest_first(counts)


def _two_slips_away(index: Index, corpus: Corpus, word: str) -> list[str]:
    """Two words are that far apart if one slip in each makes them the same."""
    if len(word) < _SHORTEST_WITH_TWO_SLIPS:
        return []
    slips = _slips(word, range(len(word) + 1))
    lengths = range(len(word) - 2, len(word) + 3)
    same_start = fulltext.word_frequencies(index, corpus, word[:_SHARED_START], lengths)
    counts = {
        other: count
        for other, count in same_start.items()
        if len(set(word) ^ set(other)) <= _MOST_UNSHARED_LETTERS
        and not slips.isdisjoint(_slips(other, range(_SHARED_START, len(other) + 1)))
    }
    return _commonest_first(counts)


def _commonest_first(counts: dict[str, int]) -> list[str]:
    present = [word for word, count in counts.items() if count and word.isalpha()]
    return sorted(present, key=lambda word: (-counts[word], word))


def _slips(word: str, positions: range) -> set[str]:
    """With a letter left out, swapped with the next, added or replaced."""
    slips = set()
    for position in positions:
        head, tail = word[:position], word[position:]
        slips |= {head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:]}
        slips |= {head + letter + rest for letter in ascii_lowercase for rest in (tail, tail[1:])}
    return slips - {word}
