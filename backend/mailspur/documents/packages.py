"""Zipped Office and OpenDocument files, brought to the one form that their readers know."""

from __future__ import annotations

import re
from collections.abc import Iterator
from tempfile import TemporaryFile
from typing import IO
from zipfile import ZipFile

from mailspur.documents import archives, cells, ods, office, sheets
from mailspur.documents.nesting import Piece
from mailspur.documents.office import WORKBOOK

_MAIN_PARTS = {WORKBOOK, "word/document.xml", "ppt/presentation.xml"}
_OPEN_DOCUMENT_PARTS = {"content.xml", "META-INF/manifest.xml"}
# Strict Open XML is the usual kind under other namespaces.
_STRICT_NAMESPACE = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")
_USUAL_NAMESPACE = rb"http://schemas.openxmlformats.org/\1/2006/"


def is_package(archive: ZipFile) -> bool:
    names = set(map(_with_slashes, archive.namelist()))
    return bool(names & _MAIN_PARTS) or names >= _OPEN_DOCUMENT_PARTS


def text(package: ZipFile, file: IO[bytes], laid_out: bool) -> Iterator[Piece]:
    """`package` is `file`, opened."""
    if not _is_unusual(package):
        yield from _usual_text(package, file, laid_out)
        return
    with TemporaryFile() as copy:
        _write_usual_form(package, copy)
        with ZipFile(copy) as usual:
            yield from _usual_text(usual, copy, laid_out)


def _usual_text(package: ZipFile, file: IO[bytes], laid_out: bool) -> Iterator[Piece]:
    if WORKBOOK in package.namelist():
        yield from sheets.xlsx(file, cells.as_seen if laid_out else cells.searchable)
    if laid_out and ods.is_spreadsheet(package):
        yield from ods.laid_out(package)
    else:
        yield from office.text(package)


def _is_unusual(package: ZipFile) -> bool:
    names = package.namelist()
    if any("\\" in name for name in names):  # As some Windows libraries write them.
        return True
    if WORKBOOK not in names:
        return False  # Only the reader of workbooks looks at namespaces.
    start = next(archives.chunks(package, package.getinfo(WORKBOOK)))
    return bool(_STRICT_NAMESPACE.search(start))


def _write_usual_form(package: ZipFile, copy: IO[bytes]) -> None:
    with ZipFile(copy, "w") as usual:
        for member in package.infolist():
            with usual.open(_with_slashes(member.filename), "w") as part:
                chunks = archives.chunks(package, member)
                # A part declares its namespaces at its start.
                part.write(_STRICT_NAMESPACE.sub(_USUAL_NAMESPACE, next(chunks, b"")))
                part.writelines(chunks)


def _with_slashes(path: str) -> str:
    return path.replace("\\", "/")
