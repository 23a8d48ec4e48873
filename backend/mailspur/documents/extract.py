"""Choosing a reader for a file, and turning however it ends into a state."""

from __future__ import annotations

import logging
import warnings
from collections.abc import Iterator
from io import BytesIO
from zipfile import ZipFile

from mailspur.decoding import decode
from mailspur.documents import limits, office, sheets
from mailspur.documents.limits import Extracted, Refused
from mailspur.folding import fold
from mailspur.markup import visible_text

_OLE = b"\xd0\xcf\x11\xe0"


def extract_folded(file: tuple[str, bytes]) -> Extracted:
    state, text = extract(file)
    folded = fold(text).strip()
    return Extracted("no_text" if state == "indexed" and not folded else state, folded)


def extract(file: tuple[str, bytes]) -> Extracted:
    """The text of a file, given its name and bytes."""
    logging.disable()  # The libraries remark on every small flaw.
    warnings.simplefilter("ignore")
    pieces, length, state = [], 0, "indexed"
    try:
        for piece in _read(*file):
            pieces.append(piece)
            length += len(piece)
            if length > limits.MAX_CHARACTERS:
                raise Refused("too_large")
    except Refused as refusal:
        state = refusal.args[0]
    except ImportError:
        raise  # The installation is at fault, not the file.
    except Exception:  # noqa: BLE001 - a parser can fail in any way on a damaged file
        state = "damaged"
    return Extracted(state, "\n".join(pieces)[: limits.MAX_CHARACTERS])


def _read(name: str, data: bytes) -> Iterator[str]:
    """By content before name: banks and accounting programs export HTML and CSV as `.xls`."""
    extension = limits.extension(name)
    if extension == ".pdf" or data.startswith(b"%PDF"):
        yield from _pdf(data)
    elif data.startswith(_OLE):
        # A password turns a modern Office file into this older container.
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise Refused("encrypted")
        yield from sheets.xls(data)
    elif extension in limits.PACKAGED or data.startswith(b"PK\x03\x04"):
        yield from _package(data)
    else:
        text = decode(data)
        is_html = extension in (".html", ".htm") or (extension == ".xls" and text.lstrip().startswith("<"))
        yield visible_text(text) if is_html else text


def _pdf(data: bytes) -> Iterator[str]:
    from pypdf import PdfReader
    from pypdf.errors import DependencyError, FileNotDecryptedError

    try:
        for number, page in enumerate(PdfReader(BytesIO(data)).pages):
            if number == limits.MAX_PAGES:
                raise Refused("too_large")
            yield page.extract_text()
    except (FileNotDecryptedError, DependencyError):  # AES needs a compiled library, even with no password.
        raise Refused("encrypted") from None


def _package(data: bytes) -> Iterator[str]:
    with ZipFile(BytesIO(data)) as package:
        # `zipfile` stops at a member's declared size, so these figures can be trusted.
        if sum(member.file_size for member in package.infolist()) > limits.MAX_UNPACKED_BYTES:
            raise Refused("too_large")
        yield from sheets.xlsx(data) if "xl/workbook.xml" in package.namelist() else office.text(package)
