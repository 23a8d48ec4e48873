"""Opening the two formats that wrap a message's text and files.

S/MIME's `smime.p7m` is RFC 5652. No signature is checked, and nothing is decrypted. `asn1crypto`
takes quadratic time over content that was streamed in pieces: 15 seconds for a message of 20 MB.

Outlook's `winmail.dat` is TNEF ([MS-OXTNEF]). `tnefparse` is LGPL and drops the zeros that end a
binary value, and one damaged count can keep it looping for hours.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from mailspur.mime.payload import Span
from mailspur.text import rtf
from mailspur.text.charsets import decode

# S/MIME

SMIME_START_BYTES = 32  # Enough to tell what a file holds.

# Tags of BER, the encoding.
_OCTETS = 0x04
_OCTETS_IN_PIECES = 0x24
_IDENTIFIER = 0x06
_CONSTRUCTED = 0x20
_FIRST_FIELD = 0xA0
_MOST_BER_VALUES = 200_000

# The identifiers of what a file can hold.
_PLAIN_DATA = bytes.fromhex("2a864886f70d010701")
_SIGNED = bytes.fromhex("2a864886f70d010702")
_ENVELOPED = bytes.fromhex("2a864886f70d010703")
_AUTHENTICATED_ENVELOPED = bytes.fromhex("2a864886f70d0109100117")


def is_encrypted(data: bytes) -> bool:
    return _content_type(data) in (_ENVELOPED, _AUTHENTICATED_ENVELOPED)


def signed_content(data: bytes) -> bytes:
    """The message inside a signature. Empty if there is none, or the file is something else."""
    if _content_type(data) != _SIGNED:
        return b""
    values = _ber_values(data)
    if (_IDENTIFIER, _PLAIN_DATA) not in values:  # This reads them up to that one.
        return b""
    if next(values, None) != (_FIRST_FIELD, b""):  # The signature is detached from its message.
        return b""
    pieces: list[bytes] = []
    for tag, piece in values:
        if tag not in (_OCTETS, _OCTETS_IN_PIECES):
            return b"".join(pieces)
        pieces.append(piece)
    return b""  # The signature should have followed.


def _content_type(data: bytes) -> bytes:
    return next((value for tag, value in islice(_ber_values(data), 2) if tag == _IDENTIFIER), b"")


def _ber_values(data: bytes) -> Iterator[tuple[int, bytes]]:
    """The tag and bytes of each BER value in order. A container is empty, and its values follow."""
    at = 0
    for _ in range(_MOST_BER_VALUES):
        if at + 2 > len(data):
            return
        tag, length = data[at : at + 2]
        at += 2
        if length & 0x80:  # Then it counts the bytes that hold the length.
            end = at + (length & 0x7F)
            length, at = int.from_bytes(data[at:end], "big"), end
        if tag & _CONSTRUCTED:
            length = 0
        yield tag, data[at : at + length]
        at += length


# winmail.dat

MAX_FIELDS = 100_000  # In one message's winmail.dat files. Past it, they are listed unopened.
MAX_RTF_BYTES = 1_000_000  # Likewise, and still compressed. Past it, only their files are read.

_WINMAIL_START = bytes.fromhex("789f3e22")

# Attributes, which follow one another in the file.
_SUBJECT = 0x8004
_BODY = 0x800C
_FILE_DATA = 0x800F
_FILE_TITLE = 0x8010
_FILE_START = 0x9002
_MESSAGE_PROPERTIES = 0x9003
_FILE_PROPERTIES = 0x9005
_CODE_PAGE = 0x9007

# MAPI properties, of which two attributes hold a list.
_PLAIN_BODY = 0x1000
_RTF_BODY = 0x1009
_HTML_BODY = 0x1013
_DISPLAY_NAME = 0x3001
_ATTACHED_DATA = 0x3701
_LONG_NAME = 0x3707
_CONTENT_ID = 0x3712
_HTML_CODE_PAGE = 0x3FDE
_FIRST_NAMED = 0x8000

# The types of properties.
_OBJECT = 0x0D
_UNICODE = 0x1F
_VARIABLE_SIZE = (_OBJECT, 0x1E, _UNICODE, 0x102)
_FIXED_SIZES = {1: 4, 2: 4, 3: 4, 4: 4, 5: 8, 6: 8, 7: 8, 10: 4, 11: 4, 20: 8, 64: 8, 72: 16}
_MULTIPLE = 0x1000
_GUID_BYTES = 16

_ISO_CODE_PAGES = {20866: "koi8-r", 50220: "iso-2022-jp", 51932: "euc-jp", 54936: "gb18030"}
_ISO_CODE_PAGES |= {28590 + number: f"iso-8859-{number}" for number in range(1, 16)}


class DamagedWinmail(Exception):
    """Not a whole winmail.dat, or one past the limits."""


@dataclass
class WinmailFile:
    name: str = ""
    data: Span = field(default_factory=lambda: Span.of_bytes(b""))
    content_id: str = ""  # What the body calls it, if it is a picture there.
    is_message: bool = False  # Then `data` is another winmail.dat.


@dataclass
class Winmail:
    subject: str = ""
    body: str = ""
    is_html: bool = False
    is_cut: bool = False  # Its body was left out, for its size.
    files: list[WinmailFile] = field(default_factory=list)


@dataclass(frozen=True)
class _WinmailValue:
    kind: int
    data: Span

    def text(self, charset: str) -> str:
        data = self.data.whole()
        if self.kind == _UNICODE:
            return data.decode("utf-16-le", "replace").rstrip("\0")
        return decode(data.rstrip(b"\0"), charset)


class WinmailReader:
    """Reads the winmail.dat files of one message, which share its limits."""

    def __init__(self) -> None:
        self._fields = 0
        self._rtf_bytes = 0

    def read(self, span: Span) -> Winmail:
        """Raises `DamagedWinmail`."""
        if span.read(0, len(_WINMAIL_START)) != _WINMAIL_START:
            raise DamagedWinmail
        winmail, charset = Winmail(), ""
        properties: dict[int, _WinmailValue] = {}
        for name, value in self._attributes(span):
            if name == _CODE_PAGE:
                charset = _charset(value)
            elif name == _SUBJECT:
                winmail.subject = value.text(charset)
            elif name == _BODY:
                winmail.body = value.text(charset)
            elif name == _MESSAGE_PROPERTIES:
                properties = dict(self._properties(value.data))
            elif name == _FILE_START:
                winmail.files.append(WinmailFile())
            elif winmail.files:
                self._describe(winmail.files[-1], name, value, charset)
        if _HTML_BODY in properties:
            if _HTML_CODE_PAGE in properties:
                charset = _charset(properties[_HTML_CODE_PAGE])
            winmail.body, winmail.is_html = properties[_HTML_BODY].text(charset), True
        elif _PLAIN_BODY in properties:
            winmail.body = properties[_PLAIN_BODY].text(charset)
        elif _RTF_BODY in properties:
            winmail.body = self._rtf_text(properties[_RTF_BODY].data) or winmail.body
            winmail.is_cut = self._rtf_bytes > MAX_RTF_BYTES
        return winmail

    def _describe(
        self, file: WinmailFile, attribute: int, value: _WinmailValue, charset: str
    ) -> None:
        if attribute == _FILE_TITLE:
            file.name = file.name or value.text(charset)
        elif attribute == _FILE_DATA:
            file.data = value.data
        elif attribute == _FILE_PROPERTIES:
            properties = dict(self._properties(value.data))
            if _LONG_NAME in properties:
                file.name = properties[_LONG_NAME].text(charset)
            elif _DISPLAY_NAME in properties:
                file.name = file.name or properties[_DISPLAY_NAME].text(charset)
            if _CONTENT_ID in properties:
                file.content_id = properties[_CONTENT_ID].text(charset)
            if attached := properties.get(_ATTACHED_DATA):
                file.data = attached.data
                if attached.kind == _OBJECT:
                    file.data = attached.data.cut(_GUID_BYTES)
                    file.is_message = file.data.read(0, len(_WINMAIL_START)) == _WINMAIL_START

    def _attributes(self, span: Span) -> Iterator[tuple[int, _WinmailValue]]:
        cursor = _Cursor(span.cut(len(_WINMAIL_START) + 2))
        while cursor.rest.size >= 11:  # That of an empty attribute. Some files end in a line break.
            self._count()
            _level, name, _kind = cursor.number(1), cursor.number(2), cursor.number(2)
            size = cursor.number(4)
            if name == _FILE_PROPERTIES and size > cursor.rest.size:
                return  # Cut short after the last file's bytes, which are whole.
            yield name, _WinmailValue(kind=0, data=cursor.take(size))
            cursor.rest = cursor.rest.cut(2)  # A checksum.

    def _properties(self, span: Span) -> Iterator[tuple[int, _WinmailValue]]:
        cursor = _Cursor(span)
        for _ in range(cursor.number(4)):
            self._count()
            kind, name = cursor.number(2), cursor.number(2)
            if name >= _FIRST_NAMED:  # A GUID follows, then a number or a text.
                cursor.take(_GUID_BYTES)
                is_text = cursor.number(4)
                cursor.padded(cursor.number(4) if is_text else 4)
            is_counted = kind & _MULTIPLE or kind in _VARIABLE_SIZE
            kind &= ~_MULTIPLE
            if kind not in _FIXED_SIZES and kind not in _VARIABLE_SIZE:
                return  # There is no telling where the next one starts.
            for _ in range(cursor.number(4) if is_counted else 1):
                self._count()
                size = _FIXED_SIZES.get(kind) or cursor.number(4)
                yield name, _WinmailValue(kind, cursor.padded(size))

    def _count(self) -> None:
        self._fields += 1
        if self._fields > MAX_FIELDS:
            raise DamagedWinmail

    def _rtf_text(self, compressed: Span) -> str:
        self._rtf_bytes += compressed.size
        if self._rtf_bytes > MAX_RTF_BYTES:
            return ""
        try:
            return rtf.compressed_text(compressed.whole())
        except Exception:  # noqa: BLE001 - no narrower type is raised, and the files may be whole
            return ""


class _Cursor:
    def __init__(self, span: Span) -> None:
        self.rest = span

    def take(self, size: int) -> Span:
        if size > self.rest.size:
            raise DamagedWinmail
        taken, self.rest = self.rest.cut(0, size), self.rest.cut(size)
        return taken

    def padded(self, size: int) -> Span:
        """A value that is filled out to a multiple of four bytes."""
        taken = self.take(size)
        self.rest = self.rest.cut(-size % 4)
        return taken

    def number(self, size: int) -> int:
        return int.from_bytes(self.take(size).whole(), "little")


def _charset(code_page: _WinmailValue) -> str:
    number = int.from_bytes(code_page.data.read(0, 4), "little")
    return _ISO_CODE_PAGES.get(number, f"cp{number}")
