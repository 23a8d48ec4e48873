"""Files that are text, with or without markup: notes, web pages, RTF, XML, calendars and cards."""

from __future__ import annotations

import json
import re
from binascii import a2b_qp
from collections.abc import Iterator
from pathlib import PurePath

from mailspur.documents import containers, exports, limits, statements, xml_values
from mailspur.documents.formats import START_BYTES, FileKind, format_of
from mailspur.documents.pieces import OpenFile, Piece, Refused
from mailspur.mime import invitations
from mailspur.model import FileState
from mailspur.text import rtf
from mailspur.text.charsets import decode, join_surrogates
from mailspur.text.markup import visible_text

_MESSAGE_START = re.compile(
    rb"(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?(?:MIME-Version|Received|Message-ID|Content-Type):", re.I
)

_XML_DECLARATION = re.compile(rb"""<\?xml\s[^<>]*?encoding=["']([\w.:-]+)""")
_XML_START = re.compile(r"\s*(<\?xml|OFXHEADER|<OFX>)")
_OFX_HEADER = re.compile(r"\A\s*OFXHEADER[^<]*")
_HTML_START = re.compile(
    r"\s*(<\?xml[^<>]*>\s*)?<(!doctype html|html|head|meta|body|div|p|table|h\d)[\s>]", re.I
)
_JSON_ESCAPE = re.compile(r'\\(?:u[0-9a-fA-F]{4}|["\\/nt])')

_CARD_NOISE = ("BEGIN", "END", "VERSION", "PRODID", "REV", "UID", "PHOTO", "LOGO", "SOUND", "KEY")
# In version 2.1, a quoted-printable value goes on after a line that ends with "=".
_CONTINUED_VALUE = re.compile(r"QUOTED-PRINTABLE.*=(?:\n.*=$)*\n", re.IGNORECASE | re.MULTILINE)


def text(file: OpenFile) -> Iterator[Piece]:
    return _by_first_line(file, _tidy(_decoded(file)))


def json_text(file: OpenFile) -> Iterator[str]:
    unescaped = _JSON_ESCAPE.sub(lambda escape: json.loads(f'"{escape[0]}"'), _decoded(file))
    yield _tidy(join_surrogates(unescaped))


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
    return _markup(file, _tidy(_decoded(file)))


def unlisted(file: OpenFile) -> Iterator[Piece]:
    """A file that starts like text, and whose name says nothing."""
    if _MESSAGE_START.match(file.start):
        return containers.saved_message(file)
    source = _tidy(_decoded(file))
    return _markup(file, source) if _is_markup(source) else _by_first_line(file, source)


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
    is_markup = _is_markup(source)
    if kind is FileKind.SPREADSHEET:
        read_rows = exports.markup if is_markup else exports.delimited
        return read_rows(PurePath(file.name).stem, source)
    if kind is not FileKind.DOCUMENT or "\0" in decoded:
        raise Refused(FileState.DAMAGED)
    return iter([visible_text(source)]) if is_markup else _by_first_line(file, source)


def _decoded(file: OpenFile) -> str:
    declared = _XML_DECLARATION.match(file.start)
    # A declaration that can be read as ASCII claims UTF-16 wrongly.
    charset = declared[1].decode() if declared and b"16" not in declared[1] else file.charset
    return decode(file.stream.read(), charset)


def _tidy(decoded: str) -> str:
    return decoded.replace("\0", "").replace("\r\n", "\n").replace("\r", "\n")


def _is_markup(source: str) -> bool:
    return source[:START_BYTES].lstrip().startswith("<")


def _markup(file: OpenFile, source: str) -> Iterator[Piece]:
    if _HTML_START.match(source):
        yield visible_text(source)
    elif exports.EXCEL_NAMESPACE in source[:START_BYTES]:
        yield from exports.markup(PurePath(file.name).stem, source)
    else:
        yield from xml_values.read(_OFX_HEADER.sub("", source), laid_out=file.laid_out)


def _by_first_line(file: OpenFile, source: str) -> Iterator[Piece]:
    start = source[:START_BYTES].lstrip()
    if start.startswith("BEGIN:VCALENDAR"):
        yield invitations.readable(source) or source  # A calendar may hold no event.
    elif start.upper().startswith("BEGIN:VCARD"):
        yield from _card_values(source)
    elif _XML_START.match(start):
        yield from _markup(file, source)
    else:
        yield statements.readable(source)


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
