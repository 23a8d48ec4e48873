"""Reading a file and those inside it, and turning however it ends into a state."""

from __future__ import annotations

import errno
import logging
import warnings
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from io import BytesIO
from tempfile import TemporaryFile
from typing import IO, Union

from mailspur.documents import dispatch, limits
from mailspur.documents.formats import is_supported
from mailspur.documents.nesting import Allowance, InnerFile, InnerMessage, Piece
from mailspur.documents.outcome import Extracted, Refused
from mailspur.model import FileState
from mailspur.text.terms import terms_of

# A file's bytes, or a function that gives them in pieces, which spares sending a large file to the
# worker.
Source = Union[bytes, Callable[[], Iterator[bytes]]]

_LIBRARIES = (
    "bs4",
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
    terms = terms_of(extracted.text, limits.MAX_CHARACTERS)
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
    name, source = file
    try:
        if isinstance(source, bytes):
            return _extract(name, BytesIO(source), laid_out)
        with TemporaryFile() as copy:  # It has no name, and goes with the process.
            copy.writelines(source())
            copy.seek(0)
            return _extract(name, copy, laid_out)
    except OSError:  # Mail has moved the file, or the disk is full: no verdict on the file itself.
        return Extracted(FileState.WAITING)


def _extract(name: str, file: IO[bytes], laid_out: bool) -> Extracted:
    logging.disable()  # The libraries remark on every small flaw.
    warnings.simplefilter("ignore")
    allowance = Allowance()
    pieces, length, state = [], 0, FileState.INDEXED
    try:
        found = dispatch.read(name, file, allowance, laid_out)
        for piece in _all_text(found, allowance, laid_out, depth=0):
            pieces.append(piece[: limits.MAX_CHARACTERS])
            length += len(piece)
            if laid_out:
                length += 1  # The line's end.
            if length > limits.MAX_CHARACTERS:
                raise Refused(FileState.TOO_LARGE)
    except Exception as error:  # noqa: BLE001 - a parser can fail in any way on a damaged file
        state = _state_after(error)
    if state is FileState.INDEXED and allowance.is_exceeded:
        state = FileState.TOO_LARGE
    return Extracted(state, "\n".join(pieces)[: limits.MAX_CHARACTERS])


def _all_text(
    pieces: Iterable[Piece], allowance: Allowance, laid_out: bool, depth: int
) -> Iterator[str]:
    """A file's own text, and that of the files inside it."""
    for piece in pieces:
        if isinstance(piece, str):
            yield piece
            continue
        try:
            yield from _inner_text(piece, allowance, laid_out, depth + 1)
        except Exception as error:  # noqa: BLE001 - a bad inner file spoils only itself
            if _state_after(error) is FileState.TOO_LARGE:
                allowance.is_exceeded = True


def _inner_text(
    file: InnerFile | InnerMessage, allowance: Allowance, laid_out: bool, depth: int
) -> Iterator[str]:
    if isinstance(file, InnerMessage):
        allowance.take_file(size=0, depth=depth)
        yield from _all_text(file.pieces, allowance, laid_out, depth)
        return
    chunks = iter(file.chunks())
    start = next(chunks, b"")
    if not is_supported(file.name, start):
        return
    allowance.take_file(file.size, depth)
    with TemporaryFile() as copy:
        copy.write(start)
        copy.writelines(chunks)
        copy.seek(0)
        found = dispatch.read(file.name, copy, allowance, laid_out)
        yield from _all_text(found, allowance, laid_out, depth)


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
