"""From an `.emlx` file to a MIME tree, within limits."""

from __future__ import annotations

import os
from email.feedparser import BytesFeedParser
from email.message import Message
from email.policy import Compat32
from typing import Any, BinaryIO

from mailspur.decoding import decode

MAX_BYTES = 100_000_000
MAX_LINES = 2_000_000
MAX_PARTS = 1000
MAX_DEPTH = 50

_CHUNK = 65_536
_TRAILER = b"<?xml"


class Unreadable(Exception):
    """A message that cannot be read. `reason` is what `mailspur status` counts it under."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


def parse(path: str) -> tuple[Message, bool]:
    """The message in a file, and whether all of it was there."""
    with open(path, "rb") as file:
        count = file.readline(32).strip()
        if not count.isdigit():
            raise Unreadable("damaged")
        length, whole = _message_length(file, int(count))
        return parse_stream(file, length), whole


def parse_stream(file: BinaryIO, length: int) -> Message:
    if length > MAX_BYTES:
        raise Unreadable("too_large")
    parser = BytesFeedParser(_limited_parts(), policy=_POLICY)
    lines = 0
    # Fed whole, a large message takes three times the memory.
    while length and (chunk := file.read(min(_CHUNK, length))):
        length -= len(chunk)
        lines += chunk.count(b"\n")
        if lines > MAX_LINES:
            raise Unreadable("too_large")
        parser.feed(chunk)
    return parser.close()


def _message_length(file: BinaryIO, declared: int) -> tuple[int, bool]:
    """A property list follows the message. Where it starts is believed over a count that misses it."""
    start = file.tell()
    available = os.fstat(file.fileno()).st_size - start
    if declared < available and os.pread(file.fileno(), len(_TRAILER), start + declared) == _TRAILER:
        return declared, True
    tail_start = max(0, available - _CHUNK)
    tail = os.pread(file.fileno(), _CHUNK, start + tail_start)
    if _TRAILER in tail and tail.rstrip().endswith(b"</plist>"):
        return tail_start + tail.rindex(_TRAILER), True
    return min(declared, available), declared <= available


class _DecodedHeaders(Compat32):
    """compat32, six times faster than the modern policy, with raw 8-bit headers read as text."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        return value.rstrip() if value.isascii() else decode(value.encode("utf-8", "surrogateescape"))


_POLICY = _DecodedHeaders()


class _Part(Message):
    depth = 0

    def attach(self, payload: Any) -> None:
        payload.depth = self.depth + 1
        if payload.depth > MAX_DEPTH:
            raise Unreadable("too_complex")
        super().attach(payload)


def _limited_parts() -> Any:
    budget = iter(range(MAX_PARTS))

    def make_part(policy: Compat32) -> _Part:
        if next(budget, None) is None:
            raise Unreadable("too_complex")
        return _Part(policy)

    return make_part
