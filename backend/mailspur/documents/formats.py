"""The types of file that Mailspur knows, one row each, and the reader that a file gets.

A keystroke imports this module, so a row only names its reader, as "module:function" in this
package. That function takes an `OpenFile` and yields what it finds: see `pieces.py`.
"""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from mailspur.model import FileState, TextEnum

# Raise this when the readers find more than before, and files are read again in the background.
# What macOS has made of a file is kept, since recognising every scan again would take hours.
READER_VERSION = 4

START_BYTES = 1024  # Enough to tell what a file is.


class FileKind(TextEnum):
    """What people call a file, as in `has:spreadsheet`."""

    PDF = "pdf"
    SPREADSHEET = "spreadsheet"
    DOCUMENT = "document"
    SLIDES = "slides"
    IMAGE = "image"
    ARCHIVE = "archive"
    TEXT = "text"
    OTHER = "other"


_TYPE_IDENTIFIERS = {
    FileKind.PDF: "com.adobe.pdf",
    FileKind.SPREADSHEET: "org.openxmlformats.spreadsheetml.sheet",
    FileKind.DOCUMENT: "org.openxmlformats.wordprocessingml.document",
    FileKind.SLIDES: "org.openxmlformats.presentationml.presentation",
    FileKind.IMAGE: "public.image",
    FileKind.ARCHIVE: "public.zip-archive",
    FileKind.TEXT: "public.plain-text",
    FileKind.OTHER: "public.data",
}


@dataclass(frozen=True)
class Format:
    extensions: tuple[str, ...]  # In lower case, without the dot.
    kind: FileKind
    reader: str | None = None
    is_zipped: bool = False  # A zip file inside, which is not to be taken for an archive.
    # The name of the reader in `macos.py` that takes over a file which is left in such a state.
    macos: Mapping[FileState, str] = field(default_factory=dict)
    media_type: str = ""  # For a draft's attachment, where Python 3.9's `mimetypes` has none.

    @property
    def type_identifier(self) -> str:
        """Alfred draws the icon of this macOS type, with no file at hand."""
        return _TYPE_IDENTIFIERS[self.kind]


_OFFICE = "office:read"
_PDF = "pdf:read"
_OLD_OFFICE = "old_office:read"
_RICH_TEXT = "plain:rich_text"
_ARCHIVE = "containers:archive"
_GZIP = "containers:gzipped"
_TAR = "containers:tar"
_SIGNED = "containers:signed"
_XML = "plain:xml"

# PKCS #7: a length, then the identifier of signed or encrypted data. Or the same in PEM's armour.
_SIGNED_START = re.compile(rb"(?s)0.{1,5}\x06.\*\x86H\x86\xf7\r\x01|-----BEGIN (PKCS7|CMS)")
# No control character, unless a mark announces UTF-16.
_TEXT_START = re.compile(rb"[^\x00-\x08\x0e-\x19\x1c-\x1f]+\Z|\xff\xfe|\xfe\xff")

_SECURED_OR_SCANNED = {FileState.ENCRYPTED: "PDFKit", FileState.NO_TEXT: "Vision"}
_IWORK = {FileState.UNSUPPORTED: "mdimport"}
_PICTURE = {FileState.UNSUPPORTED: "Vision"}

_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
_PPTX = "application/vnd.openxmlformats-officedocument.presentationml.presentation"

FORMATS = (
    Format(("pdf",), FileKind.PDF, _PDF, macos=_SECURED_OR_SCANNED),
    Format(("xlsx",), FileKind.SPREADSHEET, _OFFICE, is_zipped=True, media_type=_XLSX),
    Format(("xlsm", "ods"), FileKind.SPREADSHEET, _OFFICE, is_zipped=True),
    Format(("xls",), FileKind.SPREADSHEET, _OLD_OFFICE),
    Format(("csv", "tsv"), FileKind.SPREADSHEET, "plain:table"),
    Format(("numbers",), FileKind.SPREADSHEET, is_zipped=True, macos=_IWORK),
    Format(("docx",), FileKind.DOCUMENT, _OFFICE, is_zipped=True, media_type=_DOCX),
    Format(("docm", "odt"), FileKind.DOCUMENT, _OFFICE, is_zipped=True),
    Format(("doc", "dot"), FileKind.DOCUMENT, _OLD_OFFICE),
    Format(("rtf",), FileKind.DOCUMENT, _RICH_TEXT),
    Format(("pages",), FileKind.DOCUMENT, is_zipped=True, macos=_IWORK),
    Format(("pptx",), FileKind.SLIDES, _OFFICE, is_zipped=True, media_type=_PPTX),
    Format(("pptm", "ppsx", "odp"), FileKind.SLIDES, _OFFICE, is_zipped=True),
    Format(("ppt", "pps"), FileKind.SLIDES, _OLD_OFFICE),
    Format(("key",), FileKind.SLIDES, is_zipped=True, macos=_IWORK),
    Format(("odg",), FileKind.OTHER, _OFFICE, is_zipped=True),
    Format(("jpg", "jpeg", "heic", "tif", "tiff"), FileKind.IMAGE, macos=_PICTURE),
    Format(("png", "gif", "webp"), FileKind.IMAGE, macos=_PICTURE),
    Format(("zip",), FileKind.ARCHIVE, _ARCHIVE),
    Format(("gz", "tgz"), FileKind.ARCHIVE, _GZIP),
    Format(("tar",), FileKind.ARCHIVE, _TAR),
    Format(("7z", "rar"), FileKind.ARCHIVE),
    Format(("eml", "mht", "mhtml"), FileKind.OTHER, "containers:saved_message"),
    Format(("msg",), FileKind.OTHER, _OLD_OFFICE),
    Format(("p7m",), FileKind.OTHER, _SIGNED),
    Format(("txt", "md", "log", "ics", "vcf"), FileKind.TEXT, "plain:text"),
    Format(("qif", "sta", "940", "mt940", "cfonb", "edi"), FileKind.TEXT, "plain:text"),
    Format(("json",), FileKind.TEXT, "plain:json_text"),
    Format(("xml", "ofx", "qfx"), FileKind.TEXT, _XML),
    Format(("html", "htm"), FileKind.TEXT, "plain:web_page"),
    # These are text too, but not for people: drawings, code for a page or a printer, and keys.
    Format(("svg", "eps", "ps", "dxf", "ifc", "step", "stp", "stl", "obj"), FileKind.OTHER),
    Format(("css", "js", "joboptions", "mbox", "asc", "pem", "crt", "cer"), FileKind.OTHER),
)
_UNLISTED = Format((), FileKind.OTHER)
_BY_EXTENSION = {f".{name}": row for row in FORMATS for name in row.extensions}


def extension(name: str) -> str:
    """In lower case, with its dot."""
    return os.path.splitext(name)[1].lower()


def format_of(name: str) -> Format:
    """People attach anything, so a file with no row is of the kind "other"."""
    return _BY_EXTENSION.get(extension(name), _UNLISTED)


def extensions_of(kind: FileKind) -> list[str]:
    return [name for row in FORMATS if row.kind is kind for name in row.extensions]


def reader_for(name: str, start: bytes) -> str | None:
    """By a file's first bytes before its name, since names often mislead."""
    row, start = format_of(name), start[:START_BYTES]
    if start.startswith(b"%PDF"):
        return _PDF
    if start.startswith(b"\xd0\xcf\x11\xe0"):  # An OLE compound file.
        return _OLD_OFFICE
    if start.lstrip().startswith(b"{\\rtf"):
        return _RICH_TEXT
    if start.startswith(b"PK\x03\x04"):  # A zip file.
        return row.reader if row.is_zipped else _ARCHIVE
    if start.startswith(b"\x1f\x8b"):
        return _GZIP
    if start.startswith((b"ustar\0", b"ustar  \0"), 257):
        return _TAR
    if _SIGNED_START.match(start):
        return _SIGNED
    if row.reader in (_GZIP, _SIGNED) and start.startswith(b"<?xml"):  # A portal has unwrapped it.
        return _XML
    if row is _UNLISTED and _TEXT_START.match(start):
        return "plain:unlisted"
    if row.reader in (_OLD_OFFICE, _RICH_TEXT):  # Yet it does not start like one.
        return "plain:misnamed"
    return row.reader


def is_supported(name: str, start: bytes) -> bool:
    return reader_for(name, start) is not None
