"""Changing a file's own bytes, so that the rest stays as it was.

`email` would write every header and part out again, and not always as it found them.
"""

from __future__ import annotations

import re
import secrets
from codecs import BOM_UTF8
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from email.message import Message

from mailspur.drafts.body import Signature
from mailspur.drafts.eml import reading, writing

# With its folded lines. It takes all that `email` does, down to an mbox's opening `From ` line.
_HEADER_FIELD = re.compile(rb"(?:From |[!-9;-~]*:|[ \t]).*\n(?:[ \t].*\n)*")
# These describe the body, and follow it when it becomes a part.
_OF_THE_BODY = re.compile(
    rb"content-(?:type|transfer-encoding|disposition|id|length|md5):", re.IGNORECASE
)


def with_headers(data: bytes, headers: Mapping[str, str]) -> bytes:
    """An empty value takes a header out. Line ends are given as LF, and become the file's."""
    fields, _, body = _split(data.removeprefix(BOM_UTF8))
    newline = _newline_of(data)
    for name, value in headers.items():
        new = [f"{name}: {value}\n".encode().replace(b"\n", newline)] if value else []
        label = f"{name.lower()}:".encode()
        others = [each for each in fields if not each.lower().startswith(label)]
        old = (position for position, each in enumerate(fields) if each.lower().startswith(label))
        position = next(old, len(fields))
        fields = [*others[:position], *new, *others[position:]]
    return b"".join([*fields, newline, body])


class Parts:
    """A message whose parts are to change. It becomes `multipart/mixed`, if it was not."""

    def __init__(self, data: bytes, signature: Signature | None) -> None:
        self._newline = _newline_of(data)
        self._root = _parsed(data.removeprefix(BOM_UTF8))
        if self._root.headers.get_content_type() != "multipart/mixed" or not self._root.closing:
            self._root = _parsed(self._wrapped())
        self._files = [
            leaf for leaf in self._root.leaves() if reading.is_file(leaf.headers, signature)
        ]

    def __bytes__(self) -> bytes:
        if not self._root.parts:  # A multipart cannot be empty.
            self.add(writing.text_part("", None))
        return b"".join(self._root.pieces())

    def add(self, part: Message) -> None:
        data = writing.written(part) + b"\n"
        self._root.parts.append(_Part(self._delimiter(), [], data.replace(b"\n", self._newline)))

    def remove_files(self, positions: Collection[int]) -> None:
        """By their positions among the draft's attachments."""
        removed = [file for position, file in enumerate(self._files) if position in positions]
        self._files = [file for file in self._files if file not in removed]
        self._root.prune(removed)

    def replace_text(self, text: Message) -> None:
        """Every form of the old text goes, or some readers would show that one."""
        self._root.parts = []
        self.add(text)
        for file in self._files:
            file.delimiter = self._delimiter()
            self._root.parts.append(file)

    def _delimiter(self) -> bytes:
        return b"--" + _boundary(self._root) + self._newline

    def _wrapped(self) -> bytes:
        """The message, with all that it held as its only part."""
        fields, _, body = _split(b"".join(self._root.pieces()))
        newline, boundary = self._newline, f"=_{secrets.token_hex(16)}"
        delimiter = f"--{boundary}".encode()
        kept = [each for each in fields if not _OF_THE_BODY.match(each)]
        moved = filter(_OF_THE_BODY.match, fields)
        part = [delimiter, newline, *moved, newline, body, newline, delimiter, b"--", newline]
        headers = {"Content-Type": f'multipart/mixed; boundary="{boundary}"'}
        if "MIME-Version" not in self._root.headers:
            headers["MIME-Version"] = "1.0"
        return with_headers(b"".join([*kept, newline, *part]), headers)


@dataclass(eq=False)
class _Part:
    """Its pieces, end to end, are the bytes that it was read from."""

    delimiter: bytes  # The line above it. The message itself has none.
    fields: list[bytes]
    body: bytes  # From the blank line on. In a multipart, up to its first part.
    parts: list[_Part] = field(default_factory=list)
    closing: bytes = b""

    @property
    def headers(self) -> Message:
        return reading.parse(b"".join(self.fields))

    def pieces(self) -> Iterator[bytes]:
        yield from (self.delimiter, *self.fields, self.body)
        for part in self.parts:
            yield from part.pieces()
        yield self.closing

    def leaves(self) -> Iterator[_Part]:
        if not self.parts:
            yield self
        for part in self.parts:
            yield from part.leaves()

    def prune(self, leaves: Collection[_Part]) -> None:
        """A multipart goes with the last of its parts."""
        self.parts = [part for part in self.parts if set(part.leaves()).difference(leaves)]
        for part in self.parts:
            part.prune(leaves)


def _parsed(data: bytes, delimiter: bytes = b"") -> _Part:
    fields, blank_line, body = _split(data)
    part = _Part(delimiter, fields, blank_line + body)
    boundary = re.escape(_boundary(part))
    if part.headers.get_content_maintype() == "multipart" and boundary:
        inside, *closing = re.split(rb"(?m)(^--%b--[ \t]*\r?$)" % boundary, part.body, maxsplit=1)
        part.body, *sections = re.split(rb"(?m)(^--%b[ \t]*\r?\n)" % boundary, inside)
        part.parts = list(map(_parsed, sections[1::2], sections[::2]))
        part.closing = b"".join(closing)
    return part


def _boundary(part: _Part) -> bytes:
    return part.headers.get_boundary("").encode()


def _split(data: bytes) -> tuple[list[bytes], bytes, bytes]:
    """Each header as it was written, the blank line if there is one, and the body."""
    if not data.endswith(b"\n") and not re.search(rb"\n\r?\n", data):
        data += b"\n"  # The file ends within its last header.
    fields, position = [], 0
    while found := _HEADER_FIELD.match(data, position):
        fields.append(found[0])
        position = found.end()
    blank_line = next((end for end in (b"\r\n", b"\n") if data.startswith(end, position)), b"")
    return fields, blank_line, data[position + len(blank_line) :]


def _newline_of(data: bytes) -> bytes:
    return b"\r\n" if data[: data.find(b"\n")].endswith(b"\r") else b"\n"
