"""A message as a tree of parts. Only headers are read: each body stays a range of the file.

With `email` in its place, a first build took a quarter more processor time, and a large part ten
times as long and four times its size in memory.

Attachment ids hold part numbers, so where a malformed message divides must never change.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from mailspur.mime.headers import Headers, decode_words, parameters
from mailspur.mime.payload import CHUNK, Payload, Span
from mailspur.model import BodyState

MAX_BYTES = 100_000_000
MAX_PARTS = 1000
MAX_DEPTH = 50
MAX_HEADER_BYTES = 1_000_000  # Those of all the parts together.
MAX_BOUNDARY_MATCHES = 200_000  # Places where a boundary appears, as a delimiter or by chance.

_LONGEST_LINE = 1000
# The break before a line that is neither a field, nor its continuation, nor an mbox "From " line.
_HEADERS_END = re.compile(rb"\n(?!From |[!-9;-~]*:|[ \t])")
_LINE_BREAK = re.compile(rb"\r\n|\r|\n|\Z")
_AFTER_BOUNDARY = re.compile(rb"(--)?[ \t]*(?:\r\n|\r|\n|\Z)")
_BARE_EQUALS = re.compile(rb"=(?![0-9A-Fa-f]{2}|[ \t]*[\r\n]|.?\Z)")
_ENCODING_SAMPLE = 20_000
_BLANK_LINE = re.compile(rb"\n\r?\n")


class Unreadable(Exception):
    """A message that cannot be read. `reason` is what `mailspur status` counts it under."""

    def __init__(self, reason: BodyState) -> None:
        super().__init__(reason)
        self.reason = reason


@dataclass
class Part:
    headers: Headers
    kind: str  # The media type, in lower case.
    parameters: dict[str, str]  # Those of the Content-Type.
    payload: Payload
    depth: int  # 0 for the message itself.
    children: list[Part] = field(default_factory=list)  # Only a multipart has them.

    @property
    def disposition(self) -> str:
        return self.headers.get("Content-Disposition").partition(";")[0].strip().lower()

    @property
    def filename(self) -> str:
        disposition = self.headers.get("Content-Disposition")
        named = parameters(disposition) if disposition else {}
        return decode_words(named.get("filename", self.parameters.get("name", "")))

    @property
    def emptied_length(self) -> str | None:
        """What Mail writes on a part that it has emptied: how long it was, still encoded."""
        name = "X-Apple-Content-Length"
        return self.headers.get(name) if name in self.headers else None

    @property
    def is_text(self) -> bool:
        """A multipart counts, since one whose parts could not be found is read as it is."""
        return self.kind.startswith(("text/", "multipart/"))


@dataclass(frozen=True)
class _Delimiter:
    start: int
    end: int  # After its line break.
    is_closing: bool


class Splitter:
    """Splits one message and those that it encloses, which share its limits.

    Raises `Unreadable` past them.
    """

    def __init__(self) -> None:
        self._parts = 0
        self._header_bytes = 0
        self._boundary_matches = 0

    def message(self, span: Span, depth: int = 0) -> Part:
        if span.size > MAX_BYTES:
            raise Unreadable(BodyState.TOO_LARGE)
        return self._part(span, depth, "text/plain")

    def report(self, span: Span, depth: int) -> Iterator[Part]:
        """The blocks of fields in a delivery report."""
        start = 0
        for gap in _BLANK_LINE.finditer(span.read(0, MAX_HEADER_BYTES)):
            yield self.message(span.cut(start, gap.start() + 1), depth)
            start = gap.end()
        yield self.message(span.cut(start), depth)

    def count_part(self, depth: int) -> None:
        self._parts += 1
        if self._parts > MAX_PARTS or depth > MAX_DEPTH:
            raise Unreadable(BodyState.TOO_COMPLEX)

    def _part(self, span: Span, depth: int, default_kind: str) -> Part:
        self.count_part(depth)
        headers, body = self._split_headers(span)
        content_type = headers.get("Content-Type", default_kind)
        kind = content_type.partition(";")[0].strip().lower()
        if kind.count("/") != 1:
            kind = "text/plain"
        encoding = headers.get("Content-Transfer-Encoding").lower()
        if kind.startswith("message/") and not _is_really_encoded(body, encoding):
            encoding = ""
        part = Part(headers, kind, parameters(content_type), Payload(body, encoding), depth)
        if kind.startswith("multipart/") and "boundary" in part.parameters:
            child_kind = "message/rfc822" if kind == "multipart/digest" else "text/plain"
            sections = self._sections(body, part.parameters["boundary"].rstrip())
            part.children = [self._part(section, depth + 1, child_kind) for section in sections]
        return part

    def _split_headers(self, span: Span) -> tuple[Headers, Span]:
        # With a break put in front, the first line is tested like the others.
        head = span.read(0, MAX_HEADER_BYTES + _LONGEST_LINE)
        lines = b"\n" + (head if b"\n" in head else head.replace(b"\r", b"\n"))
        found = _HEADERS_END.search(lines)
        end = found.start() if found else len(head)
        self._header_bytes += end
        if self._header_bytes > MAX_HEADER_BYTES:
            raise Unreadable(BodyState.TOO_COMPLEX)
        blank_line = _LINE_BREAK.match(head, end)
        return Headers(lines[1 : end + 1]), span.cut(blank_line.end() if blank_line else end)

    def _sections(self, body: Span, boundary: str) -> Iterator[Span]:
        """What lies between delimiters. With no closing one, the last section runs to the end."""
        start = None
        for delimiter in self._delimiters(body, b"--" + boundary.encode()):
            if delimiter.start != start:  # Two delimiters in a row count as one.
                if start is not None:
                    yield _less_line_break(body.cut(start, delimiter.start))
                if delimiter.is_closing:
                    return
            start = delimiter.end
        if start is not None:
            yield _less_line_break(body.cut(start))

    def _delimiters(self, body: Span, marker: bytes) -> Iterator[_Delimiter]:
        """Only whole lines count, since one boundary is often the beginning of another."""
        if len(marker) > _LONGEST_LINE:
            raise Unreadable(BodyState.TOO_COMPLEX)
        for offset in range(0, body.size, CHUNK):
            # The window also holds the byte before the chunk, and the rest of its last line.
            before = body.read(offset - 1, 1) if offset else b"\n"
            window = before + body.read(offset, CHUNK + 2 * _LONGEST_LINE)
            at = window.find(marker, 1)
            while 0 < at <= CHUNK:
                self._boundary_matches += 1
                if self._boundary_matches > MAX_BOUNDARY_MATCHES:
                    raise Unreadable(BodyState.TOO_COMPLEX)
                after = at + len(marker)
                if window[at - 1] in b"\r\n" and (rest := _AFTER_BOUNDARY.match(window, after)):
                    yield _Delimiter(
                        offset + at - 1, offset + rest.end() - 1, is_closing=bool(rest[1])
                    )
                at = window.find(marker, after)


def _is_really_encoded(enclosed: Span, encoding: str) -> bool:
    """The standard allows no encoding on an enclosed message. Some only claim one."""
    if encoding == "quoted-printable":
        return not _BARE_EQUALS.search(enclosed.read(0, _ENCODING_SAMPLE))
    return encoding == "base64"


def _less_line_break(section: Span) -> Span:
    """The break before a delimiter belongs to the delimiter."""
    tail = section.read(max(0, section.size - 2), 2)
    kept = tail.removesuffix(b"\n").removesuffix(b"\r")
    return section.cut(0, section.size - len(tail) + len(kept))
