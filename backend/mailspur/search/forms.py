"""The other ways that the index holds what was typed.

The query is widened, and the index is not: this works on one that can no longer be rebuilt.
"""

from __future__ import annotations

from itertools import product

from mailspur.index import contacts, vocabulary
from mailspur.index.reader import Index
from mailspur.query import names
from mailspur.query.plurals import other_numbers
from mailspur.query.tree import Phrase
from mailspur.text.folding import words

_LONGEST_COMPOUND = 3  # Words, as in "arc-en-ciel".


def of_words(index: Index, typed: str) -> list[Phrase]:
    """A word or a compound in the other number, and as a correspondent spells their name."""
    phrase = words(typed)
    if len(phrase) > _LONGEST_COMPOUND:
        return []
    either_number = [[word, *other_numbers(word)] for word in phrase]
    _as_typed, *others = product(*either_number)
    return _held(index, others) + of_name(index, typed)


def of_name(index: Index, typed: str) -> list[Phrase]:
    """Only the names of correspondents are respelled, or "oeuvre" would find "ouvre"."""
    phrase = tuple(words(typed))
    as_typed = names.spellings(typed)
    guesses = names.guesses(phrase[0]) if len(phrase) == 1 else []
    if not guesses and len(as_typed) == 1:
        return []
    forms: set[Phrase] = set()
    for spelling in _held(index, [*as_typed, *guesses]):
        if spelling == phrase and len(as_typed) == 1:
            continue
        for name in contacts.names_holding(index, spelling):
            for part in map(names.spellings, names.parts(name)):
                if part & as_typed:
                    forms |= part | as_typed
    return _held(index, sorted(forms - {phrase}))


def _held(index: Index, phrases: list[Phrase]) -> list[Phrase]:
    """Those that some message has. Leaving out the others keeps each later query small."""
    if not phrases:
        return []
    known = set(vocabulary.known(index, {word for phrase in phrases for word in phrase}))
    return [
        phrase
        for phrase in dict.fromkeys(phrases)
        if phrase and known.issuperset(phrase)
        if len(phrase) == 1 or vocabulary.has_phrase(index, phrase)
    ]
