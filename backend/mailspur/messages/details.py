"""What people copy out of a message: one-time codes, IBANs and phone numbers."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from mailspur.model import TextEnum
from mailspur.text.figures import IBAN_LENGTHS

_URL = re.compile(r"(?:https?://|mailto:|www\.)\S+")
_ODD_SPACES = str.maketrans("\u00a0\u202f\u2009\u2011", "   -")

_IBAN_START = re.compile(r"\b(?=([A-Z]{2}[0-9]{2}(?:[ -]?[A-Z0-9]){11,30}))", re.I | re.ASCII)

_PHONE = re.compile(
    r"""(?<![\w+/.-])(?<![0-9]\ )(?:
        \+[1-9](?:[ .-]?\(?[0-9]\)?){7,14}              # International
      | 0[1-9](?P<gap>[ .-]?)[0-9]{2}(?:(?P=gap)[0-9]{2}){3}  # French
      | 0[1-9][0-9]{1,3}\ [0-9]{3,4}\ ?[0-9]{3,4}       # British
      | (?:\([2-9][0-9]{2}\)\ ?|[2-9][0-9]{2}[.-])[0-9]{3}[.-][0-9]{4}  # North American
    )(?!\w|[ .-][0-9]{2})""",
    re.VERBOSE,
)

_CODE_WORD = re.compile(r"\b(?:code|passcode|otp|pin|one-time password|usage unique)\b", re.I)
_OTHER_CODE = re.compile(
    r"""\b(?:(?:zip|postal|post|promo|discount|customer|error|sort|tax|source)\ code
      | code\ (?:postal|promo|client|banque|guichet|ape|naf|civil|article|du|de\ la))\b""",
    re.IGNORECASE | re.VERBOSE,
)
_CODE = re.compile(
    r"""(?<![\w+/#€$£])(?<![0-9][ .,:-])
    (?:[0-9]{3}[ -][0-9]{3} | [0-9]{4,8} | (?=[A-Z]*[0-9])(?=[0-9]*[A-Z])[A-Z0-9]{5,8})
    (?![\w/@]|[ .,:-][0-9]|\ ?[€$£%])""",
    re.VERBOSE,
)
_YEAR = re.compile(r"(?:19|20)[0-9]{2}")
_INTRODUCES_CODE = re.compile(r"(?::|\bis|\best|\bcode)\s*$", re.IGNORECASE)
_IS_YOUR = re.compile(r" (?:is your|est votre|est ton)\b[^.\n]{0,40}$", re.IGNORECASE)
_CODE_REACH = 120  # Characters between the word "code" and the code.


class DetailKind(TextEnum):
    CODE = "code"
    IBAN = "iban"
    PHONE = "phone"


@dataclass(frozen=True)
class Detail:
    kind: DetailKind
    value: str  # As a form wants it: no spaces.
    text: str  # As it was written.

    def to_json(self) -> dict[str, str]:
        return {"kind": self.kind, "value": self.value, "text": self.text}


def details_in(text: str) -> list[Detail]:
    """Each once: codes, then IBANs, then phone numbers."""
    text = _URL.sub(" ", text.translate(_ODD_SPACES))
    ibans = list(_ibans(text))
    for iban in ibans:
        text = text.replace(iban.text, "IBAN")  # Its groups of digits are nothing else.
    by_value: dict[str, Detail] = {}
    for detail in [*_codes(text), *ibans, *_phones(text)]:
        by_value.setdefault(detail.value, detail)
    return list(by_value.values())


def _codes(text: str) -> Iterator[Detail]:
    """A number is a code only near a word that says so."""
    text = _OTHER_CODE.sub(" ", text)
    for word in _CODE_WORD.finditer(text):
        start = max(0, word.start() - _CODE_REACH)
        # The search goes further than the reach, so that it never sees half of a number.
        for found in _CODE.finditer(text, start, word.end() + 2 * _CODE_REACH):
            if found.start() > word.end() + _CODE_REACH:
                break
            if found.start() < word.start():
                is_code = bool(_IS_YOUR.match(text[found.end() : word.start()]))
            else:
                is_code = _follows_as_code(text[word.start() : found.start()], found[0])
            if is_code:
                yield Detail(DetailKind.CODE, re.sub("[ -]", "", found[0]), found[0])
                break


def _follows_as_code(lead: str, number: str) -> bool:
    if _INTRODUCES_CODE.search(lead):
        return True
    return lead.rstrip(" ").endswith("\n") and not _YEAR.fullmatch(number)


def _ibans(text: str) -> Iterator[Detail]:
    for found in _IBAN_START.finditer(text):
        # With its length known, a word that follows an IBAN cannot pass for its end.
        length = IBAN_LENGTHS.get(found[1][:2].upper())
        written = length and re.match(rf"(?:[ -]?\w){{{length}}}\b", found[1])
        if written:
            value = re.sub("[ -]", "", written[0]).upper()
            if _has_right_checksum(value):
                yield Detail(DetailKind.IBAN, value, written[0])


def _has_right_checksum(iban: str) -> bool:
    """ISO 13616: with its first four characters moved to the end and A as 10, it is 1 modulo 97."""
    digits = "".join(str(int(character, 36)) for character in iban[4:] + iban[:4])
    return int(digits) % 97 == 1


def _phones(text: str) -> Iterator[Detail]:
    for found in _PHONE.finditer(text):
        # The 0 of "+33 (0)6…" is dialled only without the country.
        value = re.sub(r"\(0\)|[^0-9+]", "", found[0])
        yield Detail(DetailKind.PHONE, value, found[0])
