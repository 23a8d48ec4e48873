"""The one definition of a word, shared by the index and the query.

Any change to what `fold` returns is a change of the index format.
"""

from __future__ import annotations

# Letters with no Unicode decomposition, spelled as people type them on a keyboard that lacks them.
_SPELLINGS = {"œ": "oe", "æ": "ae", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "ħ": "h", "ı": "i"}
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


def fold(text: str) -> str:
    """Lower-case, unaccented words with nothing but spaces between them."""
    if text.isascii():
        return text.translate(_ASCII)
    from unicodedata import normalize

    # "™" would otherwise become "TM" and stick to the word before it.
    return normalize("NFKC", text.replace("™", " ")).translate(_CHARACTERS)


def words(text: str) -> list[str]:
    return fold(text).split()


def _within(character: str, ranges: tuple[tuple[int, int], ...]) -> bool:
    return any(first <= ord(character) <= last for first, last in ranges)


class _FoldedCharacters(dict[int, str]):
    """A translation table that works out each character the first time it is met."""

    def __missing__(self, code: int) -> str:
        self[code] = folded = _fold_character(chr(code))
        return folded


def _fold_character(character: str) -> str:
    from unicodedata import category, normalize

    kind = category(character)
    if kind == "Cf":  # Soft hyphens, joiners and direction marks hide inside words.
        return " " if character == _ZERO_WIDTH_SPACE else ""
    if kind[0] not in "LNM" or character in _APOSTROPHES:
        return " "
    if _within(character, _UNSPACED):
        return f" {character} "
    pieces = normalize("NFD", character.casefold())
    return "".join([_SPELLINGS.get(piece, piece) for piece in pieces if not _within(piece, _ACCENTS)])


_ASCII = bytes([code if chr(code).isalnum() else 32 for code in range(128)]).lower().decode()
_CHARACTERS = _FoldedCharacters()
