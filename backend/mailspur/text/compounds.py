"""Words that are run together or broken: the parts of PlanCharpenteV2, the whole of co-propriété.

Any change to what is found is a change of the index format.
"""

from __future__ import annotations

import re
from functools import lru_cache

from mailspur.text.display import composed
from mailspur.text.folding import fold

_LONGEST = 100  # Characters between two spaces. What is longer is code or a link.
_MOST_PIECES = 8
_MOST_JOINED = 4
_MOST_NUMBERS = 2  # With more, it is a digest or a tracking code.
_PUNCTUATION = ".,;:!?()"
# A quick test, which spares most words the slow one.
_SEAM = re.compile(r"[^\x00-@A-Z][A-ZÀ-Þ0-9‐‑-]|[A-Z][0-9‐‑-]|[0-9][A-Za-z]|[A-Z][A-Z.][A-Za-z]")
_DOTTED = re.compile(r"[A-Z](?:\.[A-Z])+")  # Such as R.D.V.
_COMPOUND = re.compile(r"[^\W_]+(?:[-‐‑/][^\W_]+)*")
_JOINER = re.compile("[-‐‑/]")
# "Est-elle" is not Estelle, nor "dit-on" one word.
_PRONOUNS = {"je", "tu", "il", "ils", "elle", "elles", "on", "ce", "le", "la", "les", "en", "y"}
# These match a word's shape: A for a capital, a for another letter, 9 for a digit.
_PIECE = re.compile(r"A?a{2,}|A{2,}(?!a)|A?9+|A(?=Aa|$)")
# Fewer digits tell nothing. Three at the start may be the end of an amount, as in 12 450EUR.
_NUMBER = re.compile(r"9{4,}|(?<=[Aa])999")


def compounds_in(text: str) -> dict[str, list[str]]:
    """Each with the words that a reader sees in it and that folding does not give, folded."""
    found = {}
    for token in dict.fromkeys(text.split()):
        bare = token.strip(_PUNCTUATION)
        is_one_word = bare.isalpha() and (bare.islower() or bare.istitle())
        if not is_one_word and len(bare) <= _LONGEST and _SEAM.search(bare):
            found[bare] = _hidden_in(bare)
    return found


@lru_cache(maxsize=10_000)
def _hidden_in(token: str) -> list[str]:
    if "://" in token:
        return []
    if _DOTTED.fullmatch(token):
        return [token.replace(".", "").lower()]
    found = []
    for compound in _COMPOUND.findall(composed(token)):
        words = _JOINER.split(compound)
        if _is_one_word(compound, words):
            found.append("".join(words))
        for word in words:
            is_one_piece = word.isdigit() or (word.isalpha() and word[1:].islower())
            if not is_one_piece:
                found += _parts(word)
    return [folded for folded in map(fold, found) if " " not in folded]


def _is_one_word(compound: str, words: list[str]) -> bool:
    """Such as co-propriété, or a reference such as FA-2023/0412."""
    if all(map(str.isalpha, words)):
        return len(words) == 2 and "/" not in compound and words[1] not in _PRONOUNS
    return 1 < len(words) <= _MOST_JOINED and words[0][0].isupper() and words[-1].isdigit()


def _parts(word: str) -> list[str]:
    """Plan, Charpente and V2 of PlanCharpenteV2. None of what looks like a code."""
    shape = "".join("9" if each.isdigit() else "A" if each.isupper() else "a" for each in word)
    pieces = list(_PIECE.finditer(shape))
    is_all_pieces = sum(len(piece[0]) for piece in pieces) == len(word)
    numbers = sum(piece[0].endswith("9") for piece in pieces)
    if not is_all_pieces or len(pieces) > _MOST_PIECES or numbers > _MOST_NUMBERS:
        return []
    # A lone capital is no word, and digits count only where `_NUMBER` finds them.
    parts = [piece for piece in pieces if piece[0] != "A" and not piece[0].isdigit()]
    parts += _NUMBER.finditer(shape)
    return [word[part.start() : part.end()] for part in parts if part[0] != shape]
