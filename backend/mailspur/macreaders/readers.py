"""The readers, one row each, and which files they are for."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from mailspur.documents import formats, limits
from mailspur.documents.formats import FileKind
from mailspur.documents.outcome import Extracted
from mailspur.macreaders import copies, frameworks, spotlight
from mailspur.macreaders.programs import ReaderFailed
from mailspur.model import FileState


@dataclass(frozen=True)
class MacReader:
    name: str
    purpose: str
    version: int  # Raising it has the reader proved again, and its files read again.
    # The extensions that it takes, by the state in which the other readers leave such a file.
    takes: dict[FileState, tuple[str, ...]]
    read_path: Callable[[Path], Extracted]
    samples: tuple[str, ...]  # In `samples/`.
    require: Callable[[], None] | None = None  # Checks what the samples cannot show.

    def read(self, name: str, chunks: Iterable[bytes]) -> Extracted:
        """Raises `ReaderFailed` if nothing was learnt about the file."""
        try:
            with copies.private_copy(chunks, formats.extension(name)) as path:
                read = self.read_path(path)
        except OSError as error:
            raise ReaderFailed(f"the file could not be copied: {error.strerror}") from None
        if len(read.text) > limits.MAX_CHARACTERS:
            return Extracted(FileState.TOO_LARGE, read.text[: limits.MAX_CHARACTERS])
        return read


PDFKIT = MacReader(
    name="PDFKit",
    purpose="encrypted PDFs",
    version=2,
    takes={FileState.ENCRYPTED: ("pdf",)},
    read_path=frameworks.read_pdf,
    samples=("encrypted.pdf",),
)
# Only Apple's apps write a true iWork file. So the sample is rich text, which proves that mdimport
# runs and that its output is understood, and the importer for iWork is only shown to be there.
SPOTLIGHT = MacReader(
    name="mdimport",
    purpose="Pages, Numbers and Keynote",
    version=2,
    takes={FileState.UNSUPPORTED: ("pages", "numbers", "key")},
    read_path=spotlight.read_iwork,
    samples=("text.rtf",),
    require=spotlight.require_iwork_importer,
)
VISION = MacReader(
    name="Vision",
    purpose="scans and photos",
    version=2,
    takes={
        FileState.NO_TEXT: ("pdf",),
        FileState.UNSUPPORTED: tuple(formats.extensions_of(FileKind.IMAGE)),
    },
    read_path=frameworks.read_scan,
    samples=("photo.png", "scan.pdf"),
)
# Vision is last: it is the slowest, and an encrypted PDF may turn out to be a scan.
READERS = (PDFKIT, SPOTLIGHT, VISION)


def takes(reader: MacReader, name: str, state: FileState) -> bool:
    return formats.extension(name).removeprefix(".") in reader.takes.get(state, ())
