"""The types of file that Mailspur knows, one row each.

A keystroke imports this module, so a row only names its reader. The readers are in `dispatch.py`.
"""

from __future__ import annotations

import os
from dataclasses import dataclass
from enum import Enum, auto

from mailspur.model import TextEnum

PDF_SIGNATURE = b"%PDF"
RTF_SIGNATURE = b"{\\rtf"
OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"  # The container of Office files before 2007.
ZIP_SIGNATURE = b"PK\x03\x04"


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


class Reader(Enum):
    """How the text is taken out of a file."""

    PDF = auto()
    ZIPPED_XML = auto()  # Microsoft Office since 2007, and OpenDocument.
    OLD_EXCEL = auto()
    OLD_WORD = auto()
    OLD_POWERPOINT = auto()
    RICH_TEXT = auto()
    OUTLOOK_MESSAGE = auto()
    MESSAGE = auto()
    INVITATION = auto()
    ARCHIVE = auto()
    SIGNED = auto()
    HTML = auto()
    XML = auto()
    PLAIN_TEXT = auto()


# Raise a reader's number when it finds more than before, and its files are read again in the
# background. A reader that is not listed is at 1, so a new one starts at 2.
READER_VERSIONS: dict[Reader, int] = {
    Reader.PDF: 3,
    Reader.ZIPPED_XML: 3,
    Reader.OLD_EXCEL: 3,
    Reader.OLD_WORD: 3,
    Reader.OLD_POWERPOINT: 3,
    Reader.RICH_TEXT: 3,
    Reader.OUTLOOK_MESSAGE: 3,
    Reader.MESSAGE: 3,
    Reader.INVITATION: 3,
    Reader.ARCHIVE: 3,
    Reader.SIGNED: 2,
    Reader.HTML: 2,
    Reader.XML: 2,
    Reader.PLAIN_TEXT: 2,
}


@dataclass(frozen=True)
class Format:
    extensions: tuple[str, ...]  # In lower case, without the dot.
    kind: FileKind
    reader: Reader | None  # Without one, the file is found by its name alone.
    type_identifier: str  # Alfred draws the icon of this macOS type, with no file at hand.
    media_type: str = ""  # For a draft's attachment, where Python 3.9's `mimetypes` has none.


_EXCEL = "org.openxmlformats.spreadsheetml.sheet"
_WORD = "org.openxmlformats.wordprocessingml.document"
_POWERPOINT = "org.openxmlformats.presentationml.presentation"
_IMAGE = "public.image"
_ARCHIVE = "public.zip-archive"
_TEXT = "public.plain-text"
_DATA = "public.data"

_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
_PPTX = "application/vnd.openxmlformats-officedocument.presentationml.presentation"

FORMATS = (
    Format(("pdf",), FileKind.PDF, Reader.PDF, "com.adobe.pdf"),
    Format(("xlsx",), FileKind.SPREADSHEET, Reader.ZIPPED_XML, _EXCEL, media_type=_XLSX),
    Format(("xlsm",), FileKind.SPREADSHEET, Reader.ZIPPED_XML, _EXCEL),
    Format(("xls",), FileKind.SPREADSHEET, Reader.OLD_EXCEL, _EXCEL),
    Format(("ods",), FileKind.SPREADSHEET, Reader.ZIPPED_XML, _EXCEL),
    Format(("csv", "tsv"), FileKind.SPREADSHEET, Reader.PLAIN_TEXT, _EXCEL),
    Format(("numbers",), FileKind.SPREADSHEET, None, _EXCEL),
    Format(("docx",), FileKind.DOCUMENT, Reader.ZIPPED_XML, _WORD, media_type=_DOCX),
    Format(("docm", "odt"), FileKind.DOCUMENT, Reader.ZIPPED_XML, _WORD),
    Format(("doc", "dot"), FileKind.DOCUMENT, Reader.OLD_WORD, _WORD),
    Format(("rtf",), FileKind.DOCUMENT, Reader.RICH_TEXT, _WORD),
    Format(("pages",), FileKind.DOCUMENT, None, _WORD),
    Format(("pptx",), FileKind.SLIDES, Reader.ZIPPED_XML, _POWERPOINT, media_type=_PPTX),
    Format(("pptm", "ppsx", "odp"), FileKind.SLIDES, Reader.ZIPPED_XML, _POWERPOINT),
    Format(("ppt", "pps"), FileKind.SLIDES, Reader.OLD_POWERPOINT, _POWERPOINT),
    Format(("key",), FileKind.SLIDES, None, _POWERPOINT),
    Format(("odg",), FileKind.OTHER, Reader.ZIPPED_XML, _DATA),
    Format(("jpg", "jpeg", "heic", "tif", "tiff"), FileKind.IMAGE, None, _IMAGE),
    Format(("png", "gif", "webp"), FileKind.IMAGE, None, _IMAGE),
    Format(("zip",), FileKind.ARCHIVE, Reader.ARCHIVE, _ARCHIVE),
    Format(("7z", "gz", "rar"), FileKind.ARCHIVE, None, _ARCHIVE),
    Format(("eml",), FileKind.OTHER, Reader.MESSAGE, _DATA),
    Format(("msg",), FileKind.OTHER, Reader.OUTLOOK_MESSAGE, _DATA),
    Format(("p7m",), FileKind.OTHER, Reader.SIGNED, _DATA),
    Format(("txt", "md", "log", "json", "qif"), FileKind.TEXT, Reader.PLAIN_TEXT, _TEXT),
    Format(("xml", "ofx", "qfx"), FileKind.TEXT, Reader.XML, _TEXT),
    Format(("ics",), FileKind.TEXT, Reader.INVITATION, _TEXT),
    Format(("vcf",), FileKind.TEXT, Reader.PLAIN_TEXT, _TEXT),
    Format(("html", "htm"), FileKind.TEXT, Reader.HTML, _TEXT),
)
_UNLISTED = Format((), FileKind.OTHER, None, _DATA)
_BY_EXTENSION = {f".{name}": row for row in FORMATS for name in row.extensions}


def extension(name: str) -> str:
    """In lower case, with its dot."""
    return os.path.splitext(name)[1].lower()


def format_of(name: str) -> Format:
    """People attach anything, so a file with no row is of the kind "other"."""
    return _BY_EXTENSION.get(extension(name), _UNLISTED)


def extensions_of(kind: FileKind) -> list[str]:
    return [name for row in FORMATS if row.kind is kind for name in row.extensions]


def is_supported(name: str, start: bytes) -> bool:
    """Whether there is a reader for a file with this name and these first bytes."""
    row = format_of(name)
    if row is _UNLISTED and start.startswith(ZIP_SIGNATURE):
        return True
    return row.reader is not None or start.startswith((PDF_SIGNATURE, RTF_SIGNATURE, OLE_SIGNATURE))
