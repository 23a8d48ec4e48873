"""What a reader is given, the pieces that it yields, and what comes of it all."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import IO, Any, Union

from mailspur.documents import limits
from mailspur.documents.cells import Sheet
from mailspur.model import FileState

_CHUNK = 65_536
_INFLATED_CHUNK = 1_048_576  # Larger, since `zlib` copies the rest of its input at each step.


@dataclass(frozen=True)
class Source:
    """A file to be read: an attachment, or a file inside one."""

    name: str
    size: int  # 0 if only unpacking it will tell.
    # Called by the worker that reads it, which spares sending a large file there.
    chunks: Callable[[], Iterable[bytes]]
    charset: str | None = None  # The label of its part.

    @classmethod
    def of_bytes(cls, name: str, data: bytes, charset: str | None = None) -> Source:
        return cls(name, len(data), partial(iter, [data]), charset)

    @classmethod
    def of_stream(cls, name: str, size: int, open_stream: Callable[[], Any]) -> Source:
        def chunks() -> Iterator[bytes]:
            with open_stream() as stream:
                while chunk := stream.read(_CHUNK):
                    yield chunk

        return cls(name, size, chunks)


def inflated(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """A little at a time, so that a bomb meets the allowance before it fills the memory."""
    inflater = zlib.decompressobj()
    for chunk in chunks:
        while chunk and not inflater.eof:
            yield inflater.decompress(chunk, _INFLATED_CHUNK)
            chunk = inflater.unconsumed_tail
    yield inflater.flush()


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

    def take_file(self, declared_size: int, chunks: Iterable[bytes]) -> Iterator[bytes]:
        """Its chunks, counted as they are unpacked."""
        if declared_size > min(limits.MAX_BYTES, self._bytes) or not self._files:
            raise Refused(FileState.TOO_LARGE)
        self._files -= 1
        size = 0
        for chunk in chunks:
            size += len(chunk)
            if size > limits.MAX_BYTES:
                raise Refused(FileState.TOO_LARGE)
            self.take_bytes(len(chunk))
            yield chunk

    def take_bytes(self, size: int) -> None:
        if size > self._bytes:
            raise Refused(FileState.TOO_LARGE)
        self._bytes -= size


@dataclass(frozen=True)
class Section:
    """What can fail alone like an inner file, but is none: a chart, or a forward in a `.msg`."""

    pieces: Iterable[Piece]


Piece = Union[str, Sheet, Source, Section]


class Refused(Exception):
    """Ends the reading of a file. The text already read is kept."""

    def __init__(self, state: FileState) -> None:
        super().__init__(state)
        self.state = state


@dataclass(frozen=True)
class Extracted:
    state: FileState  # WAITING if the file could not be fetched.
    text: str = ""
