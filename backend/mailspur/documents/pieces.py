"""What a reader is given, the pieces that it yields, and what comes of it all."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import IO, Union

from mailspur.documents import limits
from mailspur.documents.cells import Sheet
from mailspur.model import FileState


@dataclass(frozen=True)
class Source:
    """A file to be read: an attachment, or a file inside one."""

    name: str
    size: int
    # Called by the worker that reads it, which spares sending a large file there.
    chunks: Callable[[], Iterable[bytes]]
    charset: str | None = None  # The label of its part.

    @classmethod
    def of_bytes(cls, name: str, data: bytes, charset: str | None = None) -> Source:
        return cls(name, len(data), partial(iter, [data]), charset)


@dataclass(frozen=True)
class OpenFile:
    """A `Source` as its reader gets it."""

    name: str
    stream: IO[bytes]
    start: bytes  # Its first bytes, which the stream has too.
    charset: str | None
    allowance: Allowance
    laid_out: bool  # It is to be shown, and not searched.


class Allowance:
    """What one attachment may still unpack."""

    def __init__(self) -> None:
        self._files = limits.MAX_INNER_FILES
        self._bytes = limits.MAX_UNPACKED_BYTES

    def take_file(self, size: int, depth: int) -> None:
        if depth > limits.MAX_DEPTH or size > limits.MAX_BYTES or not self._files:
            raise Refused(FileState.TOO_LARGE)
        self.take_bytes(size)
        self._files -= 1

    def take_bytes(self, size: int) -> None:
        if size > self._bytes:
            raise Refused(FileState.TOO_LARGE)
        self._bytes -= size


@dataclass(frozen=True)
class InnerMessage:
    """Outlook keeps a forwarded message as a folder, with no bytes of its own to pass on."""

    pieces: Iterable[Piece]


Piece = Union[str, Sheet, Source, InnerMessage]


class Refused(Exception):
    """Ends the reading of a file. The text already read is kept."""

    def __init__(self, state: FileState) -> None:
        super().__init__(state)
        self.state = state


@dataclass(frozen=True)
class Extracted:
    state: FileState  # WAITING if the file could not be fetched.
    text: str = ""
