"""Reading an `.emlx` file: a byte count on one line, the message, then a property list."""

from __future__ import annotations

from pathlib import Path

from mailspur.applemail import layout
from mailspur.applemail.layout import TRAILER
from mailspur.mime.content import Content
from mailspur.mime.parse import MAX_BYTES, Part, Splitter, Unreadable
from mailspur.mime.payload import Payload, Span
from mailspur.mime.walk import Walk
from mailspur.model import BodyState

_LONGEST_COUNT = 32
_LONGEST_TRAILER = 65_536


def read_content(path: str) -> Content:
    """Raises OSError, or `Unreadable` for a file past the limits or not a message."""
    span, whole = _locate_message(path)
    parts = _PartFinder(path)
    content = Walk(span, parts.find).content()
    content.awaited = parts.awaited
    if not whole:
        content.state = BodyState.TRUNCATED
    if content.state not in (BodyState.INDEXED, BodyState.TOO_LARGE, BodyState.ENCRYPTED):
        content.awaited.append(path)
    return content


def read_message_id(path: str) -> str:
    """Finds the message's parts, and so raises like `read_content`, but decodes none of them."""
    span, _ = _locate_message(path)
    return Content(Splitter().message(span).headers).message_id


class _PartFinder:
    """Mail empties parts of a partial file, and keeps them beside it under their numbers."""

    def __init__(self, path: str) -> None:
        self._is_partial = path.endswith(layout.PARTIAL)
        self._stem = path.removesuffix(layout.PARTIAL).removesuffix(".emlx")
        self.awaited: list[str] = []  # Where those that are missing will appear.

    def find(self, part: Part, number: str) -> Payload | None:
        # The only part of a message can be emptied with no marker.
        is_unmarked = self._is_partial and part.depth == 0 and part.payload.span.is_blank()
        if part.emptied_length is None and not is_unmarked:
            return part.payload
        folder = Path(layout.attachments_folder(self._stem), number)
        names = [name for name in sorted(layout.list_folder(folder)) if name != ".DS_Store"]
        if names and (decoded := folder / names[0]).is_file():
            return Payload(Span.on_disk(str(decoded)), own_file=str(decoded))
        still_encoded = Path(f"{self._stem}.{number}.emlxpart")
        if still_encoded.is_file() and still_encoded.stat().st_size <= MAX_BYTES:
            return Payload(Span.on_disk(str(still_encoded)), part.payload.encoding)
        self.awaited += [str(folder), str(still_encoded)]
        return None


def _locate_message(path: str) -> tuple[Span, bool]:
    """The message in a file, and whether all of it was there."""
    file = Span.of_file(path)
    count, line_break, _ = file.read(0, _LONGEST_COUNT).partition(b"\n")
    if not count.strip().isdigit():
        raise Unreadable(BodyState.DAMAGED)
    rest = file.cut(len(count + line_break))
    length, whole = _message_length(rest, int(count))
    return rest.cut(0, length), whole


def _message_length(rest: Span, declared: int) -> tuple[int, bool]:
    """Where the property list starts is believed over a count that misses it."""
    if rest.read(declared, len(TRAILER)) == TRAILER:
        return declared, True
    tail_start = max(0, rest.size - _LONGEST_TRAILER)
    tail = rest.read(tail_start, _LONGEST_TRAILER)
    if TRAILER in tail and tail.rstrip().endswith(b"</plist>"):
        return tail_start + tail.rindex(TRAILER), True
    return min(declared, rest.size), declared <= rest.size
