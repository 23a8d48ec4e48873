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
_MOST_NUMBERS = 2  # With more, it is a digest or a tracking code.
_COMPOUND = re.compile(r"[^\W_]+(?:[-‐‑][^\W_]+)*")
_HYPHEN = re.compile("[-‐‑]")
# It matches a word's shape: A for a capital, a for another letter, 0 for a digit.
_PIECE = re.compile(r"A?a{2,}|A{2,}(?!a)|A?0+")
# Fewer digits tell nothing. Three at the start may be the end of an amount, as in 12 450EUR.
_NUMBER = re.compile(r"0{4,}|(?<=[Aa])000")


def compounds_in(text: str) -> dict[str, list[str]]:
    """Each with the words that a reader sees in it and that folding does not give, folded."""
    found = {}
    for token in dict.fromkeys(text.split()):
        is_plain = token.isalpha() and (token.islower() or token.istitle())
        if not is_plain and len(token) <= _LONGEST and (hidden := _hidden_in(token)):
            found[token] = hidden
    return found


@lru_cache(maxsize=50_000)
def _hidden_in(token: str) -> list[str]:
    if "://" in token:
        return []
    found = []
    for compound in _COMPOUND.findall(composed(token)):
        halves = _HYPHEN.split(compound)
        if len(halves) == 2 and all(map(str.isalpha, halves)):
            found.append("".join(halves))
        for word in halves:
            if not (word.isalpha() and word[1:].islower()) and not word.isdigit():
                found += _parts(word)
    return [folded for folded in map(fold, found) if " " not in folded]


def _parts(word: str) -> list[str]:
    shape = "".join("0" if each.isdigit() else "A" if each.isupper() else "a" for each in word)
    pieces = list(_PIECE.finditer(shape))
    is_all_pieces = sum(len(piece[0]) for piece in pieces) == len(word)
    numbers = sum(piece[0].endswith("0") for piece in pieces)
    if not is_all_pieces or len(pieces) > _MOST_PIECES or numbers > _MOST_NUMBERS:
        return []
    parts = [piece for piece in pieces if not piece[0].isdigit()] + list(_NUMBER.finditer(shape))
    return [word[part.start() : part.end()] for part in parts if part[0] != shape]
