"""The one definition of a word, shared by the index and the query.

Any change to what `fold` returns is a change of the index format.
"""

from __future__ import annotations

import re
from functools import cache
from unicodedata import category, normalize

# Letters with no Unicode decomposition, spelled as people type them on a keyboard that lacks them.
_SPELLINGS = {
    "œ": "oe",
    "æ": "ae",
    "ø": "o",
    "ł": "l",
    "đ": "d",
    "ð": "d",
    "þ": "th",
    "ħ": "h",
    "ı": "i",
}
_APOSTROPHES = "ʼʻʹ"  # Unicode files these under letters.
_ZERO_WIDTH_SPACE = "\u200b"
_ACCENTS = (
    (0x0300, 0x036F),  # Latin, Greek, Cyrillic
    (0x0591, 0x05C7),  # Hebrew points
    (0x064B, 0x065F),  # Arabic vowels
    (0xFE00, 0xFE0F),  # variation selectors
)
# Each character of these scripts is a word, so a word inside a longer run is found as a phrase.
_UNSPACED = (
    (0x0E00, 0x0EFF),  # Thai, Lao
    (0x1100, 0x11FF),  # Hangul jamo
    (0x3005, 0x9FFF),  # kana, Han
    (0xAC00, 0xD7AF),  # Hangul syllables
    (0x20000, 0x3FFFF),  # rare Han
)
# Normalizing takes time quadratic in a run of combining marks, so long text goes a slice at a time.
# A slice runs on over whatever could combine with its last letter: marks, and Hangul or kana
# pieces.
_SLICE_LENGTH = 200
_COMBINING = r"[^\w\x00-\u02ff]|[\u1160-\u11ff\u3131-\u318e\uff9e-\uffdc]"
_SLICE = rf"(?s).{{1,{_SLICE_LENGTH}}}(?:{_COMBINING}){{0,60}}"
_MOST_REMEMBERED = 50_000
# All but the characters of Latin-1 that fold to one of ASCII. The gaps are the soft hyphen, ª, ²,
# ³, µ, ¹, º, the fractions, Æ, Þ, ß, æ and þ.
_BEYOND_LATIN_TABLE = re.compile("[^\x00-©«¬®-±´¶-¸»¿-ÅÇ-Ýà-åç-ýÿ]")


def fold(text: str, limit: int | None = None) -> str:
    """Lower-case, unaccented words with nothing but spaces between them.

    One character can fold to eighteen. With a `limit`, folding stops soon after the result passes
    it.
    """
    if text.isascii():
        return text.translate(_ASCII)
    if len(text) <= _SLICE_LENGTH:
        return _normalized(text).translate(_CHARACTERS)
    pieces, length = [], 0
    for found in re.finditer(_SLICE, text):
        pieces.append(piece := _fold_slice(found[0]))
        length += len(piece)
        if limit is not None and length > limit:
            break
    return "".join(pieces)


def words(text: str) -> list[str]:
    return fold(text).split()


def starts_words(typed: list[str], name: list[str]) -> bool:
    """Whether each typed word begins some word of the name."""
    return all(any(word.startswith(start) for word in name) for start in typed)


def _fold_slice(text: str) -> str:
    text = _normalized(text).replace("’", " ")
    if _BEYOND_LATIN_TABLE.search(text):
        return text.translate(_CHARACTERS)
    # Bytes are translated many times faster, and most of a Western language fits in them.
    return text.encode("latin-1").translate(_latin_table()).decode()


def _normalized(text: str) -> str:
    # "™" would otherwise become "TM" and stick to the word before it.
    return normalize("NFKC", text.replace("™", " "))


@cache
def _latin_table() -> bytes:
    characters = _BEYOND_LATIN_TABLE.sub(" ", bytes(range(256)).decode("latin-1"))
    return characters.translate(_CHARACTERS).encode()


def _within(character: str, ranges: tuple[tuple[int, int], ...]) -> bool:
    return any(first <= ord(character) <= last for first, last in ranges)


class _FoldedCharacters(dict[int, str]):
    """A translation table that works out each character the first time it is met."""

    def __missing__(self, code: int) -> str:
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        self[code] = folded = _fold_character(chr(code))
        return folded


def _fold_character(character: str) -> str:
    kind = category(character)
    if kind == "Cf":  # Soft hyphens, joiners and direction marks hide inside words.
        return " " if character == _ZERO_WIDTH_SPACE else ""
    if kind[0] not in "LNM" or character in _APOSTROPHES:
        return " "
    if _within(character, _UNSPACED):
        return f" {character} "
    pieces = normalize("NFD", character.casefold())
    return "".join(
        [_SPELLINGS.get(piece, piece) for piece in pieces if not _within(piece, _ACCENTS)]
    )


# A translation table too: what each character of ASCII folds to is at the position of its code.
_ASCII = "".join(each.lower() if each.isalnum() else " " for each in map(chr, range(128)))
_CHARACTERS = _FoldedCharacters()
