"""Words of the index that are like a typed one: what a typo was meant for, or its family.

They are not the same word, so only near matches and suggestions use them.
"""

from __future__ import annotations

import threading
from functools import cache, lru_cache
from string import ascii_lowercase
from typing import Any

from mailspur.index import fulltext
from mailspur.index.fulltext import Corpus
from mailspur.index.reader import Index, remembered
from mailspur.query.tree import Match
from mailspur.text.folding import words

_CORRECTED_LENGTHS = range(4, 25)
_SHORTEST_WITH_TWO_SLIPS = 7
_SHARED_START = 3  # Letters.
_MOST_UNSHARED_LETTERS = 3  # A quick test, which spares most words the slow one.
_COMMON = 50  # Counting stops here.

_SHORTEST_ROOT = 4
_SHORTEST_BEGINNING = 5
_MOST_RELATIVES = 12

_stemming = threading.Lock()  # A stemmer keeps the word that it is working on.


@remembered
def corrections(index: Index, corpus: Corpus, typed: str) -> list[str]:
    """Words one slip away, commonest first; failing those, two slips away with the same start."""
    word = " ".join(words(typed))
    if not word.isalpha() or len(word) not in _CORRECTED_LENGTHS:
        return []
    return _one_slip_away(index, corpus, word) or _two_slips_away(index, corpus, word)


def _one_slip_away(index: Index, corpus: Corpus, word: str) -> list[str]:
    # Trying every slip takes longer than a search. The slip cannot come after the first start that
    # no word has, and is seldom in the first letter.
    known_start = next(
        (n for n in range(len(word), 0, -1) if fulltext.has_prefix(index, word[:n])), 0
    )
    later_letters, first_letter = range(1, known_start + 1), range(1)
    for positions in (later_letters, first_letter):
        counts = {
            slip: fulltext.frequency(index, corpus, Match("", [slip]), up_to=_COMMON)
            for slip in fulltext.known_words(index, frozenset(_slips(word, positions)))
        }
        if any(counts.values()):
            return _commonest_first(counts)
    return []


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
    present = [word for word, count in counts.items() if count]
    return sorted(present, key=lambda word: (-counts[word], word))


def _slips(word: str, positions: range) -> set[str]:
    """With a letter left out, swapped with the next, added or replaced."""
    slips = set()
    for position in positions:
        head, tail = word[:position], word[position:]
        slips |= {head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:]}
        slips |= {head + letter + rest for letter in ascii_lowercase for rest in (tail, tail[1:])}
    return slips - {word}


@remembered
def relatives(index: Index, word: str) -> list[str]:
    """Such as "compile" for "compiling", or "Tibetan" for "Tibet". The shortest come first."""
    if not (word.isascii() and word.isalpha()) or len(word) < _SHORTEST_ROOT:
        return []
    stems = _stems(word)
    # A word begins with all of its stem but perhaps the last letter.
    roots = [stem if word.startswith(stem) else stem[:-1] for stem in stems]
    root = min((root for root in roots if len(root) >= _SHORTEST_ROOT), key=len, default=word)
    found = []
    for other in sorted(fulltext.completions(index, root), key=len):
        is_longer_form = len(word) >= _SHORTEST_BEGINNING and other.startswith(word)
        if other != word and other.isalpha() and (is_longer_form or _share_a_stem(other, stems)):
            found.append(other)
        if len(found) == _MOST_RELATIVES:
            break
    return found


def _share_a_stem(word: str, stems: tuple[str, ...]) -> bool:
    # Stemming is slow, so it is spared those that cannot.
    if not any(word.startswith(stem[:-1]) for stem in stems):
        return False
    return any(own == other for own, other in zip(_stems(word), stems))


@lru_cache(maxsize=20_000)
def _stems(word: str) -> tuple[str, ...]:
    with _stemming:
        return tuple(stemmer.stemWord(word) for stemmer in _stemmers())


@cache
def _stemmers() -> list[Any]:
    import snowballstemmer  # It loads thirty languages, which most keystrokes can do without.

    return [snowballstemmer.stemmer("english"), snowballstemmer.stemmer("french")]
