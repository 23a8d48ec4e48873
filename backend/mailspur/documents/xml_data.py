"""XML that carries data, such as an electronic invoice: its values, without the tags."""

from __future__ import annotations

import html
import re
from base64 import b64decode
from collections.abc import Iterator
from xml.parsers import expat

from mailspur.documents.nesting import InnerFile, Piece

_DECLARATION = re.compile(rb"""<\?xml\s[^<>]*?encoding=["']([\w.:-]+)""")
_TAG = re.compile(r"<!\[CDATA\[|\]\]?>|<!DOCTYPE[^<>]*|<[^<>]*>")
_SCHEMA_ATTRIBUTES = ("xmlns", "xsi:", "xml:")
_COMPACT_DATE = re.compile(r"(\d{4})(\d\d)(\d\d)")
_COMPACT_DATE_FORMAT = "102"  # Its number in UN/EDIFACT, which Factur-X uses.
_ENCODED_DATA = re.compile(r"[A-Za-z0-9+/]{60}[A-Za-z0-9+/=\s]{140,}")  # A signature, say.


def declared_encoding(data: bytes) -> str | None:
    """Not UTF-16, which a declaration that can be read as ASCII claims wrongly."""
    declared = _DECLARATION.match(data)
    return declared[1].decode() if declared and b"16" not in declared[1] else None


def contents(text: str) -> Iterator[Piece]:
    try:
        yield from _Values().read(text.lstrip())
    except (expat.ExpatError, ValueError):  # Banks' OFX, for one, leaves its tags open.
        yield html.unescape(_TAG.sub("\n", text))


class _Values:
    def __init__(self) -> None:
        self._found: list[str] = []
        self._files: list[InnerFile] = []
        self._attributes: dict[str, str] = {}  # Of the element that has just begun.
        self._characters: list[str] = []

    def read(self, text: str) -> list[Piece]:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end_value
        parser.CharacterDataHandler = self._characters.append
        parser.EntityDeclHandler = self._entity
        parser.Parse(text, True)
        return ["\n".join(self._found), *self._files]

    def _start(self, element: str, attributes: dict[str, str]) -> None:
        self._end_value(element)
        self._attributes = attributes
        self._found += [
            value for name, value in attributes.items() if not name.startswith(_SCHEMA_ATTRIBUTES)
        ]

    def _end_value(self, _element: str) -> None:
        value, attributes = "".join(self._characters).strip(), self._attributes
        self._characters.clear()
        self._attributes = {}
        if "filename" in attributes and "mimeCode" in attributes:  # As invoices enclose a file.
            self._files.append(InnerFile.of_bytes(attributes["filename"], b64decode(value)))
        elif attributes.get("format") == _COMPACT_DATE_FORMAT:
            self._found += [value, _COMPACT_DATE.sub(r"\1-\2-\3", value)]
        elif value and not _ENCODED_DATA.fullmatch(value):
            self._found.append(value)

    def _entity(self, *_: object) -> None:
        raise ValueError("Declared entities are not expanded, since they can fill the memory.")
