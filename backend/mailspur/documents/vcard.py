"""Contact cards: the values that people wrote, without keywords or pictures."""

from __future__ import annotations

import re
from binascii import a2b_qp
from collections.abc import Iterator

from mailspur.text.charsets import decode
from mailspur.text.invitations import properties

_UNSEEN = ("BEGIN", "END", "VERSION", "PRODID", "REV", "UID", "PHOTO", "LOGO", "SOUND", "KEY")
# In version 2.1, a quoted-printable value goes on after a line that ends with "=".
_CONTINUED_VALUE = re.compile(r"QUOTED-PRINTABLE.*=(?:\n.*=$)*\n", re.IGNORECASE | re.MULTILINE)


def text(cards: str) -> Iterator[str]:
    cards = _CONTINUED_VALUE.sub(lambda lines: lines[0].replace("=\n", ""), cards)
    for each in properties(cards):
        if each.name in _UNSEEN:
            continue
        value = each.value
        if "QUOTED-PRINTABLE" in map(str.upper, each.parameters.values()):
            value = decode(a2b_qp(value.encode()), each.parameters.get("CHARSET"))
        yield value.strip(";").replace(";", "\t")
