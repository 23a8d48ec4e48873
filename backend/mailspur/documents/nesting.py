"""What readers find, files inside files included, and the limits on one attachment's together."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Union

from mailspur.documents import limits
from mailspur.documents.outcome import Refused
from mailspur.model import FileState

_SMALL_FILE = 100_000  # Bytes.


@dataclass(frozen=True)
class InnerFile:
    name: str
    size: int
    chunks: Callable[[], Iterable[bytes]]
    charset: str | None = None

    @classmethod
    def of_bytes(cls, name: str, data: bytes) -> InnerFile:
        return cls(name, len(data), lambda: [data])


@dataclass(frozen=True)
class InnerMessage:
    """Outlook keeps a forwarded message as a folder, with no bytes of its own to pass on."""

    pieces: Iterable[Piece]


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: Iterable[Iterable[str]]


Piece = Union[str, Sheet, InnerFile, InnerMessage]


def large_last(size: int) -> int:
    """A sort key for inner files, so that a limit cuts a large one and not its neighbours."""
    return max(size, _SMALL_FILE)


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
