"""Reading a file and those inside it, in a worker, and turning however it ends into a state."""

from __future__ import annotations

import errno
import logging
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from itertools import chain
from pkgutil import resolve_name
from tempfile import TemporaryFile
from typing import IO

from mailspur.documents import cells, formats, limits, macos
from mailspur.documents.cells import Sheet
from mailspur.documents.pieces import (
    Allowance,
    Extracted,
    OpenFile,
    Piece,
    Refused,
    Section,
    Source,
)
from mailspur.model import FileState
from mailspur.system.workers import Key, Pool, WorkerStopped
from mailspur.text.terms import terms_of

# What the readers import only when a file calls for it.
LIBRARIES = ("ftfy", "openpyxl", "playa", "xlrd", "compressed_rtf", "olefile", "oxmsg", "striprtf")


class Readers:
    """Worker processes that read files within the limits: for their terms, or else to be shown."""

    def __init__(self, processes: int, *, laid_out: bool = False) -> None:
        self._pool = Pool(
            partial(extract, laid_out=True) if laid_out else _extract_terms,
            processes,
            # Reading stops by itself at the limit and keeps its text, unless one step overruns.
            seconds=limits.MAX_SECONDS * 1.5,
            memory=limits.MAX_MEMORY,
            low_priority=not laid_out,  # Someone is waiting for a file that is to be shown.
        )

    def read(self, files: Iterator[tuple[Key, Source]]) -> Iterator[tuple[Key, Extracted]]:
        """Each file comes back under the caller's key."""
        for key, result in self._pool.map(files):
            if isinstance(result, WorkerStopped):
                result = Extracted(FileState.TOO_LARGE if result.over_limit else FileState.DAMAGED)
            yield key, result

    def __enter__(self) -> Readers:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.close()


def read_to_show(name: str, data: bytes, charset: str | None = None) -> Extracted:
    """A file that someone has asked for, by whichever readers can add to what is known of it."""
    if len(data) > limits.MAX_BYTES:
        return Extracted(FileState.TOO_LARGE)
    read = Extracted(FileState.UNSUPPORTED)
    if formats.is_supported(name, data):
        with Readers(1, laid_out=True) as readers:
            _, read = next(readers.read(iter([(name, Source.of_bytes(name, data, charset))])))
    if read.state is FileState.INDEXED and not read.text.strip():
        read = Extracted(FileState.NO_TEXT)
    return macos.read_further(name, data, read)


def folded(read: Extracted) -> Extracted:
    """With its terms in place of its text, as the index takes it."""
    try:
        terms = terms_of(read.text, limits.MAX_CHARACTERS)
    except Exception as error:  # noqa: BLE001 - one odd text must not stop every sync
        return Extracted(_state_after(error))
    if terms.is_cut:
        return Extracted(FileState.TOO_LARGE, terms.text)
    if read.state is FileState.INDEXED and not terms.text:
        return Extracted(FileState.NO_TEXT)
    return Extracted(read.state, terms.text)


def extract(source: Source, *, laid_out: bool = False) -> Extracted:
    """A file's text, read in this process. Laid out, a spreadsheet keeps its rows and columns."""
    logging.disable()  # The libraries remark on every small flaw.
    warnings.simplefilter("ignore")
    try:
        with _as_stream(source.chunks()) as stream:
            return _Extraction(laid_out).run(source, stream)
    except OSError:  # Mail has moved the file, or the disk is full: no verdict on the file itself.
        return Extracted(FileState.WAITING)


def _extract_terms(source: Source) -> Extracted:
    return folded(extract(source))


class _Extraction:
    """The reading of one attachment, with all that it holds."""

    def __init__(self, laid_out: bool) -> None:
        self._laid_out = laid_out
        self._allowance = Allowance()
        self._inner_states: set[FileState] = set()  # Why inner files were not read whole.

    def run(self, source: Source, stream: IO[bytes]) -> Extracted:
        deadline = time.process_time() + limits.MAX_SECONDS
        lines, room = [], limits.MAX_CHARACTERS
        try:
            for text in self._texts(self._pieces(source, stream), depth=0):
                lines.append(text[:room])
                room -= len(text) + 1
                if room < 0 or time.process_time() > deadline:
                    raise Refused(FileState.TOO_LARGE)
            state = self._state_as_a_whole(has_text=bool(lines))
        except Exception as error:  # noqa: BLE001 - a parser can fail in any way on a damaged file
            state = _state_after(error)
        return Extracted(state, "\n".join(lines))

    def _pieces(self, source: Source, stream: IO[bytes]) -> Iterable[Piece]:
        start = stream.read(formats.START_BYTES)
        stream.seek(0)
        reader = formats.reader_for(source.name, start)
        if reader is None:
            raise Refused(FileState.UNSUPPORTED)
        read: Callable[[OpenFile], Iterable[Piece]] = resolve_name(f"{__package__}.{reader}")
        file = OpenFile(source.name, stream, start, source.charset, self._allowance, self._laid_out)
        return read(file)

    def _texts(self, pieces: Iterable[Piece], depth: int) -> Iterator[str]:
        """A file's own text, and that of the files inside it."""
        for piece in pieces:
            if isinstance(piece, str):
                yield piece
            elif isinstance(piece, Sheet):
                yield from (cells.for_showing if self._laid_out else cells.for_searching)(piece)
            else:
                try:
                    yield from self._inner_texts(piece, depth + 1)
                except Exception as error:  # noqa: BLE001 - a bad inner file spoils only itself
                    self._note_failure(piece, _state_after(error))

    def _note_failure(self, inner: Source | Section, state: FileState) -> None:
        """What has neither a name nor a reader is no file to a person: a logo, or a macro."""
        is_nameless = isinstance(inner, Source) and not inner.name
        if not (is_nameless and state is FileState.UNSUPPORTED):
            self._inner_states.add(state)

    def _inner_texts(self, inner: Source | Section, depth: int) -> Iterator[str]:
        if depth > limits.MAX_DEPTH:
            raise Refused(FileState.TOO_LARGE)
        if isinstance(inner, Section):
            yield from self._texts(inner.pieces, depth)
            return
        chunks = iter(inner.chunks())
        start = next(chunks, b"")
        if not formats.is_supported(inner.name, start):  # Such a file is not even unpacked.
            raise Refused(FileState.UNSUPPORTED)
        with _as_stream(self._allowance.take_file(inner.size, chain([start], chunks))) as stream:
            yield from self._texts(self._pieces(inner, stream), depth)

    def _state_as_a_whole(self, *, has_text: bool) -> FileState:
        if FileState.TOO_LARGE in self._inner_states:
            return FileState.TOO_LARGE
        if not has_text and len(self._inner_states) == 1:  # It only wraps another file.
            return self._inner_states.pop()
        return FileState.PARTLY_READ if self._inner_states else FileState.INDEXED


@contextmanager
def _as_stream(chunks: Iterable[bytes]) -> Iterator[IO[bytes]]:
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
        for library in LIBRARIES:
            import_module(library)
        return FileState.UNSUPPORTED
    return FileState.DAMAGED
