"""Files that are text, with or without markup: notes, web pages, RTF, XML, calendars and cards."""

from __future__ import annotations

import html
import re
from base64 import b64decode
from binascii import a2b_qp
from collections.abc import Iterator
from pathlib import PurePath
from xml.parsers import expat

from mailspur.documents import containers, exports, limits
from mailspur.documents.formats import START_BYTES, FileKind, format_of
from mailspur.documents.pieces import OpenFile, Piece, Refused, Source
from mailspur.mime import invitations
from mailspur.model import FileState
from mailspur.text import rtf
from mailspur.text.charsets import decode
from mailspur.text.markup import visible_text

_MESSAGE_START = re.compile(
    rb"(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?(?:MIME-Version|Received|Message-ID):", re.I
)

_XML_DECLARATION = re.compile(rb"""<\?xml\s[^<>]*?encoding=["']([\w.:-]+)""")
_TAG = re.compile(r"<!\[CDATA\[|\]\]?>|<!DOCTYPE[^<>]*|<[^<>]*>")
_SCHEMA_ATTRIBUTES = ("xmlns", "xsi:", "xml:")
_COMPACT_DATE = re.compile(r"(\d{4})(\d\d)(\d\d)")
_COMPACT_DATE_FORMAT = "102"  # Its number in UN/EDIFACT, which Factur-X uses.
_ENCODED_DATA = re.compile(r"[A-Za-z0-9+/]{60}[A-Za-z0-9+/=\s]{140,}")  # A signature, say.

_CARD_NOISE = ("BEGIN", "END", "VERSION", "PRODID", "REV", "UID", "PHOTO", "LOGO", "SOUND", "KEY")
# In version 2.1, a quoted-printable value goes on after a line that ends with "=".
_CONTINUED_VALUE = re.compile(r"QUOTED-PRINTABLE.*=(?:\n.*=$)*\n", re.IGNORECASE | re.MULTILINE)


def text(file: OpenFile) -> Iterator[str]:
    return _by_first_line(_tidy(_decoded(file)))


def web_page(file: OpenFile) -> Iterator[str]:
    yield visible_text(_tidy(_decoded(file)))


def table(file: OpenFile) -> Iterator[Piece]:
    return exports.delimited(PurePath(file.name).stem, _tidy(_decoded(file)))


def rich_text(file: OpenFile) -> Iterator[str]:
    data = rtf.without_pictures(file.stream.read())
    yield rtf.text(data[: limits.MAX_RTF_BYTES])
    if len(data) > limits.MAX_RTF_BYTES:
        raise Refused(FileState.TOO_LARGE)


def xml(file: OpenFile) -> Iterator[Piece]:
    """Data, such as an electronic invoice: its values, without the tags."""
    source = _tidy(_decoded(file))
    if exports.EXCEL_NAMESPACE in source[:START_BYTES]:
        yield from exports.markup(PurePath(file.name).stem, source)
        return
    try:
        yield from _XmlValues().read(source.lstrip())
    except (expat.ExpatError, ValueError):  # Banks' OFX, for one, leaves its tags open.
        yield html.unescape(_TAG.sub("\n", source))


def misnamed(file: OpenFile) -> Iterator[Piece]:
    """A file that has the name of an old Office format or of RTF, but does not start like one.

    Banks and accounting programs export HTML and plain text as `.xls` and `.doc`. Wikis export
    pages in the form of a message, as `.doc`. Some people call any message `.msg`.
    """
    if _MESSAGE_START.match(file.start):
        return containers.saved_message(file)
    kind = format_of(file.name).kind
    decoded = _decoded(file)
    source = _tidy(decoded)
    is_markup = source[:START_BYTES].lstrip().startswith("<")
    if kind is FileKind.SPREADSHEET:
        read_rows = exports.markup if is_markup else exports.delimited
        return read_rows(PurePath(file.name).stem, source)
    if kind is not FileKind.DOCUMENT or "\0" in decoded:
        raise Refused(FileState.DAMAGED)
    return iter([visible_text(source)]) if is_markup else _by_first_line(source)


def _decoded(file: OpenFile) -> str:
    declared = _XML_DECLARATION.match(file.start)
    # A declaration that can be read as ASCII claims UTF-16 wrongly.
    charset = declared[1].decode() if declared and b"16" not in declared[1] else file.charset
    return decode(file.stream.read(), charset)


def _tidy(decoded: str) -> str:
    return decoded.replace("\0", "").replace("\r\n", "\n").replace("\r", "\n")


def _by_first_line(source: str) -> Iterator[str]:
    start = source[:START_BYTES].lstrip()
    if start.startswith("BEGIN:VCALENDAR"):
        yield invitations.readable(source) or source  # A calendar may hold no event.
    elif start.upper().startswith("BEGIN:VCARD"):
        yield from _card_values(source)
    else:
        yield source


def _card_values(cards: str) -> Iterator[str]:
    """What people wrote on contact cards, without keywords or pictures."""
    cards = _CONTINUED_VALUE.sub(lambda lines: lines[0].replace("=\n", ""), cards)
    for each in invitations.properties(cards):
        if each.name in _CARD_NOISE:
            continue
        value = each.value
        if "QUOTED-PRINTABLE" in map(str.upper, each.parameters.values()):
            value = decode(a2b_qp(value.encode()), each.parameters.get("CHARSET"))
        yield value.strip(";").replace(";", "\t")


class _XmlValues:
    def __init__(self) -> None:
        self._found: list[str] = []
        self._files: list[Source] = []
        self._attributes: dict[str, str] = {}  # Of the element that has just begun.
        self._characters: list[str] = []

    def read(self, source: str) -> list[Piece]:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end_value
        parser.CharacterDataHandler = self._characters.append
        parser.EntityDeclHandler = self._entity
        parser.Parse(source, True)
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
            self._files.append(Source.of_bytes(attributes["filename"], b64decode(value)))
        elif attributes.get("format") == _COMPACT_DATE_FORMAT:
            self._found += [value, _COMPACT_DATE.sub(r"\1-\2-\3", value)]
        elif value and not _ENCODED_DATA.fullmatch(value):
            self._found.append(value)

    def _entity(self, *_: object) -> None:
        raise ValueError("Declared entities are not expanded, since they can fill the memory.")
