"""Choosing a reader for a file: by its content first, since names often mislead."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import PurePath
from typing import IO
from zipfile import ZipFile

from mailspur.documents import (
    archives,
    cells,
    eml,
    exports,
    formats,
    limits,
    outlook,
    packages,
    powerpoint,
    sheets,
    vcard,
    word,
    xml_data,
)
from mailspur.documents.compound import CompoundFile
from mailspur.documents.formats import FileKind, Reader
from mailspur.documents.nesting import Allowance, InnerFile, Piece
from mailspur.documents.outcome import Refused
from mailspur.model import FileState
from mailspur.text import invitations, rtf
from mailspur.text.charsets import decode
from mailspur.text.markup import visible_text

_START_BYTES = 1024
# Banks and accounting programs export HTML and plain text under these readers' names.
_OFTEN_TEXT = (Reader.OLD_EXCEL, Reader.OLD_WORD, Reader.RICH_TEXT)
# Wikis export web pages in the form of a message, as `.doc`. Some people call any message `.msg`.
_MESSAGE_START = re.compile(
    rb"(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?(?:MIME-Version|Received|Message-ID):", re.I
)


def read(
    name: str, file: IO[bytes], charset: str | None, allowance: Allowance, laid_out: bool
) -> Iterator[Piece]:
    """With `laid_out`, cells are written to be shown, and not to be searched."""
    reader = formats.format_of(name).reader
    start = file.read(_START_BYTES)
    file.seek(0)
    if start.startswith(formats.OLE_SIGNATURE):
        return _compound(file, reader, laid_out)
    if start.startswith(formats.ZIP_SIGNATURE):
        return _zipped(file, reader, allowance, laid_out)
    if start.lstrip().startswith(formats.RTF_SIGNATURE):
        return _rich_text(file.read())
    if start.startswith(formats.PDF_SIGNATURE) or reader is Reader.PDF:
        return _pdf(file)
    if reader in (Reader.ZIPPED_XML, Reader.ARCHIVE):
        return _zipped(file, reader, allowance, laid_out)
    may_be_message = reader in (Reader.OUTLOOK_MESSAGE, *_OFTEN_TEXT)
    if reader is Reader.MESSAGE or (may_be_message and _MESSAGE_START.match(start)):
        return eml.contents(file.read())
    if reader is Reader.SIGNED:
        return _signed(name, file.read())
    if reader in (Reader.PLAIN_TEXT, Reader.HTML, Reader.XML, Reader.INVITATION, *_OFTEN_TEXT):
        return _text(name, decode(file.read(), xml_data.declared_encoding(start) or charset))
    raise Refused(FileState.UNSUPPORTED if reader is None else FileState.DAMAGED)


def _pdf(file: IO[bytes]) -> Iterator[Piece]:
    # Slow to import, and only a worker that meets a PDF needs it.
    from mailspur.documents import pdf

    return pdf.contents(file)


def _compound(file: IO[bytes], reader: Reader | None, laid_out: bool) -> Iterator[Piece]:
    streams = CompoundFile(file)
    if "EncryptedPackage" in streams:  # A password puts a modern Office file in this container.
        raise Refused(FileState.ENCRYPTED)
    if word.STREAM in streams:
        return word.text(streams)
    if powerpoint.STREAM in streams:
        return powerpoint.text(streams)
    if outlook.STREAM in streams:
        return outlook.contents(file)
    if "Workbook" in streams or "Book" in streams:
        file.seek(0)
        return sheets.xls(file.read(), cells.as_seen if laid_out else cells.searchable)
    raise Refused(FileState.UNSUPPORTED if reader is None else FileState.DAMAGED)


def _zipped(
    file: IO[bytes], reader: Reader | None, allowance: Allowance, laid_out: bool
) -> Iterator[Piece]:
    with ZipFile(file) as archive:
        if reader is Reader.ZIPPED_XML or packages.is_package(archive):
            # `zipfile` stops at a member's declared size, so these figures can be trusted.
            allowance.take_bytes(sum(member.file_size for member in archive.infolist()))
            yield from packages.text(archive, file, laid_out)
        elif reader is None and "[Content_Types].xml" in archive.namelist():
            raise Refused(FileState.UNSUPPORTED)  # Another program's document, such as `.xlsb`.
        else:
            yield from archives.contents(archive)


def _rich_text(data: bytes) -> Iterator[str]:
    data = rtf.without_pictures(data)
    yield rtf.text(data[: limits.MAX_RTF_BYTES])
    if len(data) > limits.MAX_RTF_BYTES:
        raise Refused(FileState.TOO_LARGE)


def _signed(name: str, data: bytes) -> Iterator[Piece]:
    """`invoice.xml.p7m` holds `invoice.xml`."""
    from mailspur.applemail import smime

    if not (signed := smime.signed_content(data)):
        raise Refused(FileState.ENCRYPTED if smime.is_encrypted(data) else FileState.DAMAGED)
    yield InnerFile.of_bytes(PurePath(name).stem, signed)


def _text(name: str, text: str) -> Iterator[Piece]:
    format = formats.format_of(name)
    if format.reader in (Reader.OLD_WORD, Reader.RICH_TEXT) and "\0" in text:
        raise Refused(FileState.DAMAGED)
    text = text.replace("\0", "").replace("\r\n", "\n").replace("\r", "\n")
    start = text[:_START_BYTES].lstrip()
    is_markup_export = format.reader in _OFTEN_TEXT and start.startswith("<")
    if format.kind is FileKind.SPREADSHEET:
        read_rows = exports.markup if is_markup_export else exports.delimited
        yield from read_rows(PurePath(name).stem, text)
    elif format.reader is Reader.XML and exports.EXCEL_NAMESPACE in start:
        yield from exports.markup(PurePath(name).stem, text)
    elif format.reader is Reader.XML:
        yield from xml_data.contents(text)
    elif format.reader is Reader.HTML or is_markup_export:
        yield visible_text(text)
    elif start.startswith("BEGIN:VCALENDAR"):
        yield invitations.readable(text) or text  # A calendar may hold no event.
    elif start.upper().startswith("BEGIN:VCARD"):
        yield from vcard.text(text)
    else:
        yield text
