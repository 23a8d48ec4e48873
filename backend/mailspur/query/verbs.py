"""A verb's conjugations and its noun: résilier, résilié, résiliation.

A stem alone joins too much, such as "devis" and "devez". So both words must also end as forms of
one kind of verb do. Words are folded.
"""

from __future__ import annotations

import re
import threading
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

from mailspur.model import TextEnum
from mailspur.query.word_forms import FALSE_PLURALS, FILLERS


class Language(TextEnum):
    ENGLISH = "english"
    FRENCH = "french"


_SHORTEST_ROOT = 3
_FRENCH_ENDINGS = (
    "er e es ee ees ez ions ait aient era erai erons eront ation ations ement ements",
    "ir i is ie ies it issez issons issent ira iront issement issements",
    "fier fie fies fiee fiees fiez fication fications",
)
FRENCH_NOUN_ENDINGS = ("ation", "ations", "ement", "ements")
# An English verb's own endings, and those that it may take in their place.
_ENGLISH_ENDINGS = {
    ("", "s", "e", "es"): ("ed", "ing", "ion", "ions", "ation", "ations", "ment", "ments"),
    ("y", "ies"): ("ied", "ying", "ication", "ications"),
}
_DOUBLED = "bglmnprt"  # As in "shipped" and "cancelling".

_stemming = threading.Lock()  # A stemmer keeps the word that it is working on.


def possible_forms(word: str, language: Language) -> set[str]:
    """What it would give, were it a verb or a verb's noun. `share_a_stem` then tells."""
    if not (word.isascii() and word.isalpha()) or word in FALSE_PLURALS or word in FILLERS:
        return set()
    found = _french_forms(word) if language is Language.FRENCH else _english_forms(word)
    return found - {word} - FALSE_PLURALS


def _french_forms(word: str) -> set[str]:
    found = set()
    for endings in map(str.split, _FRENCH_ENDINGS):
        found |= {root + ending for root in _roots(word, endings) for ending in endings}
    return found


def _english_forms(word: str) -> set[str]:
    """Two bare forms are not joined: "born" is not "borne"."""
    found = set()
    for bare, suffixes in _ENGLISH_ENDINGS.items():
        derived = _roots(word, suffixes)
        derived |= {root[:-1] for root in derived if root[-1] == root[-2]}
        found |= {root + ending for root in derived for ending in bare}
        for root in derived or _roots(word, bare):
            found |= {root + suffix for suffix in suffixes}
            if root[-1] in _DOUBLED:
                found |= {root + root[-1] + suffix for suffix in ("ed", "ing", "ation")}
    return found


def _roots(word: str, endings: Iterable[str]) -> set[str]:
    roots = {word.removesuffix(ending) for ending in endings if word.endswith(ending)}
    return {root for root in roots if len(root) >= _SHORTEST_ROOT}


def share_a_stem(word: str, other: str, language: Language) -> bool:
    return not _stems(word, language).isdisjoint(_stems(other, language))


@lru_cache(maxsize=20_000)
def _stems(word: str, language: Language) -> set[str]:
    spellings = {word}
    if language is Language.FRENCH:
        spellings.add(re.sub("e(e?s?)$", r"é\1", word))  # Folding took an accent that it needs.
        spellings.add(re.sub("fications?$", "fier", word))  # It cuts these nouns too short.
    with _stemming:
        return set(_stemmer(language).stemWords(spellings))


@cache
def _stemmer(language: Language) -> Any:
    import snowballstemmer  # It loads thirty languages, which most keystrokes can do without.

    return snowballstemmer.stemmer(language.value)
