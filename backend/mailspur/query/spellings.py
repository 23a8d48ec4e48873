"""The ways that one name or one reference is typed."""

from __future__ import annotations

import re

from mailspur.query.tree import Phrase
from mailspur.query.word_forms import FILLERS
from mailspur.text.display import composed
from mailspur.text.folding import words

# Names: O'Brien or OBrien, Müller or Mueller.

_NAME_PART = re.compile(r"[^\W\d_]+(?:['’ʼ][^\W\d_]+)*")
_WITHOUT_APOSTROPHES = str.maketrans("", "", "'’ʼ")
_UMLAUTS_SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe"})
_SPELLED_OUT_UMLAUT = re.compile(r"(?<=[aou])e")
_BEFORE_AN_APOSTROPHE = re.compile(r"(dell|dall|[odlnm])(.{3,})")


def name_parts(name: str) -> list[str]:
    return _NAME_PART.findall(composed(name))


def name_spellings(part: str) -> set[Phrase]:
    """Each way to type one part of a name, folded."""
    part = composed(part).lower()
    forms = {part, part.translate(_WITHOUT_APOSTROPHES)}
    forms |= {form.translate(_UMLAUTS_SPELLED_OUT) for form in forms}
    return {tuple(words(form)) for form in forms}


def name_guesses(word: str) -> list[Phrase]:
    """How the index would hold a folded word, were it a name typed without apostrophe or umlaut."""
    found: list[Phrase] = []
    if split := _BEFORE_AN_APOSTROPHE.fullmatch(word):
        found.append(split.groups())
    for umlaut in _SPELLED_OUT_UMLAUT.finditer(word):  # Each alone, then all of them.
        found.append((word[: umlaut.start()] + word[umlaut.end() :],))
    found.append((_SPELLED_OUT_UMLAUT.sub("", word),))
    return [guess for guess in dict.fromkeys(found) if guess != (word,)]


# References: BC77105 or BC 77105, FA-0412 or FA-412.

_LETTERS_OR_DIGITS = re.compile(r"[0-9]+|[^0-9 ]+")
_MOST_PIECES = 5
_MOST_ZEROS = 6
_SHORTEST_BARE_NUMBER = 3  # 7 is not 007.


def reference_spellings(phrase: Phrase) -> list[Phrase]:
    """Broken or run together, and with any leading zeros in one of its numbers."""
    text = " ".join(phrase)
    pieces = list(_LETTERS_OR_DIGITS.finditer(text))
    numbers = [piece for piece in pieces if piece[0].isdigit()]
    if not numbers or len(pieces) > _MOST_PIECES or len(text.lstrip("0")) < _SHORTEST_BARE_NUMBER:
        return []
    padded = [
        f"{text[: number.start()]}{'0' * zeros}{number[0].lstrip('0') or 0}{text[number.end() :]}"
        for number in numbers
        for zeros in range(_MOST_ZEROS + 1)
    ]
    found: list[Phrase] = []
    for each in [text, *padded]:
        found += [tuple(each.split()), tuple(_LETTERS_OR_DIGITS.findall(each))]
        if len(numbers) < len(pieces):  # Digits alone would make another number.
            glued_to_letters = re.sub(r"(?<![0-9]) ", "", each)
            found += [tuple(glued_to_letters.split()), (each.replace(" ", ""),)]
    # An A320 is not "à 320 euros".
    return [each for each in dict.fromkeys(found) if FILLERS.isdisjoint(set(each) - set(phrase))]
