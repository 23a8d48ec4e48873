"""A part's bytes, left in their file and decoded a piece at a time, so that size costs no memory.

`binascii` does the decoding, as it does for `email`. But `email` needs the whole part in memory,
and spoils files that people do receive: base64 with a list's footer or a letter too many comes back
undecoded, base64 in several runs loses all but the first, and a blank line garbles uuencode.
"""

from __future__ import annotations

import binascii
import errno
import os
import re
import string
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

CHUNK = 1_000_000

_BASE64 = f"{string.ascii_letters}{string.digits}+/=".encode()
_NOT_BASE64 = bytes(code for code in range(256) if code not in _BASE64)
# Prose has other characters, spaces between its words, or a plain word alone after a blank line.
_FOOTER = re.compile(rb"[^A-Za-z0-9+/=\s]|(?<=\S) \S|\n\r?\n[A-Z]?[a-z]+(?:\s|\Z)")
_FOOTER_START = re.compile(rb"[=\s]*[A-Z]?[a-z]+(?:\s|\Z)")
_UUENCODE = ("x-uuencode", "uuencode", "uue", "x-uue")
_LONGEST_PREAMBLE = 1_000_000  # Before the line that begins a uuencoded file.
_LONGEST_LINE = 1000


@dataclass(frozen=True)
class _UnchangedFile:
    path: str
    changed_at: int

    def read(self, start: int, end: int) -> bytes:
        with open(self.path, "rb") as file:
            if os.fstat(file.fileno()).st_mtime_ns != self.changed_at:
                raise OSError(errno.ESTALE, "The file changed while it was being read", self.path)
            file.seek(start)
            return file.read(end - start)


@dataclass
class Span:
    """A range of a file or of bytes. It holds no file open.

    Positions given to its methods count from its own start.
    """

    origin: bytes | _UnchangedFile
    start: int
    end: int

    @classmethod
    def of_bytes(cls, data: bytes) -> Span:
        return cls(data, 0, len(data))

    @classmethod
    def on_disk(cls, path: str) -> Span:
        """A whole file, of which nothing is read yet."""
        status = os.stat(path)
        return cls(_UnchangedFile(path, status.st_mtime_ns), 0, status.st_size)

    @classmethod
    def of_file(cls, path: str) -> Span:
        """Like `on_disk`, but a small file is read at once, which is faster than many visits."""
        with open(path, "rb", buffering=0) as file:
            if os.fstat(file.fileno()).st_size <= CHUNK:
                return cls.of_bytes(file.read())
        return cls.on_disk(path)

    @property
    def size(self) -> int:
        return self.end - self.start

    def cut(self, start: int, end: int | None = None) -> Span:
        last = self.end if end is None else min(self.start + end, self.end)
        return Span(self.origin, min(self.start + start, last), last)

    def read(self, start: int, length: int) -> bytes:
        first = min(self.start + start, self.end)
        last = min(first + length, self.end)
        if isinstance(self.origin, bytes):
            return self.origin[first:last]
        return self.origin.read(first, last)

    def whole(self) -> bytes:
        return self.read(0, self.size)

    def is_blank(self) -> bool:
        return all(chunk.isspace() for chunk in self.chunks())

    def chunks(self) -> Iterator[bytes]:
        for start in range(0, self.size, CHUNK):
            yield self.read(start, CHUNK)


@dataclass(frozen=True)
class Payload:
    """A part's bytes: a range, and the Content-Transfer-Encoding that it is still in."""

    span: Span
    encoding: str = ""
    own_file: str = ""  # The path of the range, if it is a whole file that is already decoded.

    def chunks(self) -> Iterator[bytes]:
        if self.encoding == "base64":
            return _base64(self.span.chunks())
        if self.encoding == "quoted-printable":
            return _quoted_printable(self.span.chunks())
        if self.encoding in _UUENCODE and b"begin " in self.span.read(0, _LONGEST_PREAMBLE):
            return _uuencoded(self.span.chunks())
        return self.span.chunks()

    def read(self, limit: int | None = None) -> bytes:
        """All of it, or its first `limit` bytes."""
        if not self.encoding:
            return self.span.whole() if limit is None else self.span.read(0, limit)
        pieces, length = [], 0
        for chunk in self.chunks():
            pieces.append(chunk)
            length += len(chunk)
            if limit is not None and length >= limit:
                break
        return b"".join(pieces)[:limit]

    def size(self) -> int:
        """The decoded size. That of one run of base64 is worked out without decoding."""
        if not self.encoding:
            return self.span.size
        if self.encoding == "base64":
            letters = padding = 0
            for chunk in self.span.chunks():
                before, equals, after = chunk.partition(b"=")
                if padding or after.strip(b"=\r\n"):
                    break
                letters += len(before.translate(None, _NOT_BASE64))
                padding += len(equals)
            else:
                return letters * 3 // 4
        return sum(map(len, self.chunks()))


def _base64(chunks: Iterator[bytes]) -> Iterator[bytes]:
    rest = b""
    for chunk in chunks:
        letters = rest + chunk.translate(None, _NOT_BASE64)
        padding = letters.find(b"=")
        if padding >= 0 and padding % 4 >= 2:  # Anywhere else, "=" is noise.
            yield _run(letters[:padding])
            following = chunk[chunk.index(b"=") :] + next(chunks, b"")
            if not _FOOTER_START.match(following):
                yield from _further_runs(chain([following], chunks))
            return
        letters = letters.replace(b"=", b"")
        whole = len(letters) - len(letters) % 4
        yield binascii.a2b_base64(letters[:whole])
        rest = letters[whole:]
    yield _run(rest)


def _further_runs(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Some programs encode a file piece by piece, and pad each. A footer ends them."""
    rest = b""
    for chunk in chunks:
        footer = _FOOTER.search(chunk)
        if footer:
            chunk = chunk[: chunk.rfind(b"\n", 0, footer.start() + 1) + 1]
        *runs, last = (rest + chunk.translate(None, _NOT_BASE64)).split(b"=")
        whole = len(last) - len(last) % 4
        yield b"".join(map(_run, filter(None, [*runs, last[:whole]])))
        rest = last[whole:]
        if footer:
            break
    yield _run(rest)


def _run(letters: bytes) -> bytes:
    """Base64 without its padding. One letter left over holds no whole byte."""
    if len(letters) % 4 == 1:
        letters = letters[:-1]
    return binascii.a2b_base64(letters + b"==")


def _quoted_printable(chunks: Iterator[bytes]) -> Iterator[bytes]:
    rest = b""
    for chunk in chunks:
        data = rest + chunk
        unfinished = data.find(b"=", -2)  # An escape takes three bytes.
        end = len(data) if unfinished < 0 else unfinished
        yield binascii.a2b_qp(data[:end])
        rest = data[end:]
    yield binascii.a2b_qp(rest)


def _uuencoded(chunks: Iterator[bytes]) -> Iterator[bytes]:
    lines = _lines(chunks)
    for line in lines:
        if line.startswith(b"begin "):
            break
    for line in filter(None, lines):
        if line.strip() == b"end":
            return
        # The first character gives the line's length in bytes. Some encoders pad beyond it.
        characters = (((line[0] - 32) & 63) * 4 + 5) // 3
        try:
            yield binascii.a2b_uu(line[:characters])
        except binascii.Error:
            return


def _lines(chunks: Iterator[bytes]) -> Iterator[bytes]:
    rest = b""
    for chunk in chunks:
        *lines, rest = (rest[:_LONGEST_LINE] + chunk).replace(b"\r", b"\n").split(b"\n")
        yield from lines
    yield rest
