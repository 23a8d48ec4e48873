"""Reading a file and those inside it, and turning however it ends into a state."""

from __future__ import annotations

import errno
import logging
import time
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module
from io import BytesIO
from itertools import chain
from tempfile import TemporaryFile
from typing import IO, Union

from mailspur.applemail.records import Attachment
from mailspur.documents import dispatch, layout, limits
from mailspur.documents.formats import is_supported
from mailspur.documents.nesting import Allowance, InnerFile, InnerMessage, Piece, Sheet
from mailspur.documents.outcome import Extracted, Refused
from mailspur.model import FileState
from mailspur.text.terms import terms_of

# A file's bytes, or its place in a message, which spares sending a large file to the worker.
Source = Union[bytes, Attachment]

_LIBRARIES = (
    "ftfy",
    "openpyxl",
    "playa",
    "xlrd",
    "compressed_rtf",
    "olefile",
    "oxmsg",
    "striprtf",
)


def extract_folded(file: tuple[str, Source]) -> Extracted:
    extracted = extract(file)
    try:
        terms = terms_of(extracted.text, limits.MAX_CHARACTERS)
    except Exception as error:  # noqa: BLE001 - one odd text must not stop every sync
        return Extracted(_state_after(error))
    if terms.is_cut:
        return Extracted(FileState.TOO_LARGE, terms.text)
    if extracted.state is FileState.INDEXED and not terms.text:
        return Extracted(FileState.NO_TEXT)
    return Extracted(extracted.state, terms.text)


def extract_laid_out(file: tuple[str, Source]) -> Extracted:
    """For showing: a spreadsheet keeps its rows and columns."""
    return extract(file, laid_out=True)


def extract(file: tuple[str, Source], *, laid_out: bool = False) -> Extracted:
    """The text of a file, given its name and source."""
    logging.disable()  # The libraries remark on every small flaw.
    warnings.simplefilter("ignore")
    name, source = file
    try:
        if isinstance(source, bytes):
            return _Extraction(laid_out).run(name, BytesIO(source), charset=None)
        with _as_file(source.chunks()) as copy:
            return _Extraction(laid_out).run(name, copy, source.charset)
    except OSError:  # Mail has moved the file, or the disk is full: no verdict on the file itself.
        return Extracted(FileState.WAITING)


class _Extraction:
    """The reading of one attachment, with all that it holds."""

    def __init__(self, laid_out: bool) -> None:
        self._laid_out = laid_out
        self._allowance = Allowance()
        self._inner_states: set[FileState] = set()  # Why inner files were not read whole.

    def run(self, name: str, file: IO[bytes], charset: str | None) -> Extracted:
        deadline = time.process_time() + limits.MAX_SECONDS
        lines, room = [], limits.MAX_CHARACTERS
        try:
            found = dispatch.read(name, file, charset, self._allowance, self._laid_out)
            for text in self._texts(found, depth=0):
                lines.append(text[:room])
                room -= len(text) + 1
                if room < 0 or time.process_time() > deadline:
                    raise Refused(FileState.TOO_LARGE)
            state = self._state_as_a_whole()
        except Exception as error:  # noqa: BLE001 - a parser can fail in any way on a damaged file
            state = _state_after(error)
        return Extracted(state, "\n".join(lines))

    def _state_as_a_whole(self) -> FileState:
        if FileState.TOO_LARGE in self._inner_states:
            return FileState.TOO_LARGE
        return FileState.PARTLY_READ if self._inner_states else FileState.INDEXED

    def _texts(self, pieces: Iterable[Piece], depth: int) -> Iterator[str]:
        """A file's own text, and that of the files inside it."""
        for piece in pieces:
            if isinstance(piece, str):
                yield piece
            elif isinstance(piece, Sheet):
                yield from (layout.for_showing if self._laid_out else layout.for_searching)(piece)
            else:
                try:
                    yield from self._inner_texts(piece, depth + 1)
                except Exception as error:  # noqa: BLE001 - a bad inner file spoils only itself
                    self._inner_states.add(_state_after(error))

    def _inner_texts(self, inner: InnerFile | InnerMessage, depth: int) -> Iterator[str]:
        if isinstance(inner, InnerMessage):
            self._allowance.take_file(size=0, depth=depth)
            yield from self._texts(inner.pieces, depth)
            return
        chunks = iter(inner.chunks())
        start = next(chunks, b"")
        if not is_supported(inner.name, start):
            raise Refused(FileState.UNSUPPORTED)
        self._allowance.take_file(inner.size, depth)
        with _as_file(chain([start], chunks)) as file:
            found = dispatch.read(inner.name, file, inner.charset, self._allowance, self._laid_out)
            yield from self._texts(found, depth)


@contextmanager
def _as_file(chunks: Iterable[bytes]) -> Iterator[IO[bytes]]:
    with TemporaryFile() as file:  # It has no name, and goes with the process.
        file.writelines(chunks)
        file.seek(0)
        yield file


def _state_after(error: Exception) -> FileState:
    """What a reader's failure says of the file. One that says nothing of it is raised again."""
    if isinstance(error, Refused):
        return error.state
    if isinstance(error, MemoryError):
        raise error  # The pool tries again in a fresh worker, then counts the file as too large.
    if isinstance(error, OSError) and error.errno == errno.ENOSPC:
        raise error
    if isinstance(error, ImportError):
        # If this fails too the installation is at fault. If not, the file called for an optional
        # library.
        for library in _LIBRARIES:
            import_module(library)
        return FileState.UNSUPPORTED
    return FileState.DAMAGED
