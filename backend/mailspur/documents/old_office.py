"""Office files before 2007 and Outlook's messages, each a set of named streams in one file.

No maintained library in pure Python reads Word's or PowerPoint's streams, so we do. Offsets and
names are those of Microsoft's [MS-DOC], [MS-PPT] and [MS-XLS].
"""

from __future__ import annotations

import io
import re
import struct
from collections.abc import Iterator
from datetime import timedelta
from functools import partial

import xlrd
from olefile import OleFileIO

from mailspur.documents import containers, limits
from mailspur.documents.cells import Cell, Sheet, StyledCell
from mailspur.documents.formats import format_of
from mailspur.documents.pieces import OpenFile, Piece, Refused, Section, Source, inflated
from mailspur.model import FileState
from mailspur.text.charsets import decode

_WORD_STREAM = "worddocument"
_WORD_97 = 0xC0  # Earlier versions keep their text in one run, a byte to a character.
_IS_ENCRYPTED = 0x0100
_USES_SECOND_TABLE = 0x0200
_PIECE_TABLE_POINTER = 0x01A2
_FORMATTING_BLOCK = 1
_IS_ONE_BYTE_TEXT = 0x40000000
# A field is its instruction, such as PAGE or MERGEFORMAT, and then what the reader sees.
_FIELD_INSTRUCTION = re.compile("\x13[^\x13\x14\x15]*[\x14\x15]?")
# Control characters end paragraphs and cells, but for the two special hyphens.
_MARKS = {**dict.fromkeys(range(0x20), "\n"), 0x09: "\t", 0x1E: "-", 0x1F: ""}

_SLIDES_STREAM = "powerpoint document"
_RECORD_HEADER = struct.Struct("<HHI")
_HOLDS_RECORDS = 0xF
_TWO_BYTE_TEXT = 4000
_ONE_BYTE_TEXT = 4008
_STRING = 4026  # A footer, a comment or a link's address.
_EMBEDDED_OBJECT = 4113
_IS_COMPRESSED = 0x10
_MASTER_SLIDE = 1016  # "Click to edit Master title style"
_PROGRAM_TAGS = 5000
_ENCRYPTED_TOKEN = struct.pack("<I", 0xF3D1C4DF)

_DAYS_TO_YEAR_9999 = 2_900_000
_EXCEL_97 = 80
_EXCEL_RECORD_HEADER = struct.Struct("<HH")
_TEXT_BOX = 0x01B6  # Or a note. Its text is in the records that continue it.
_CONTINUATION = 0x003C

_WORKBOOK_STREAMS = ("workbook", "book")
_WHOLE_FILE_STREAMS = ("package", "package_stream", "contents")  # Office, OpenDocument and PDF.
# Any other file that was dropped into a document: its name, its path, then a second path's length.
_PACKAGED_STREAM = "\x01ole10native"
_PACKAGED_START = re.compile(rb"(?s).{4}\x02\0([^\0]*)\0[^\0]*\0\0\0\x03\0(.{4})")


def read(file: OpenFile) -> Iterator[Piece]:
    streams = OleFileIO(file.stream)
    if streams.exists("EncryptedPackage"):  # A password puts a modern Office file in this form.
        raise Refused(FileState.ENCRYPTED)
    if streams.exists(containers.OUTLOOK_STREAM):
        yield from containers.outlook_message(streams)
        return
    is_known = False
    for *folders, name in sorted(streams.listdir(), key=len):  # A folder is an embedded object.
        pieces = _pieces(streams, "".join(f"{folder}/" for folder in folders), name.lower())
        if pieces is None:
            continue
        if folders:
            yield Section(pieces)
        else:
            is_known = True
            yield from pieces
    if not is_known:
        raise Refused(FileState.DAMAGED if format_of(file.name).reader else FileState.UNSUPPORTED)


def _pieces(streams: OleFileIO, folder: str, name: str) -> Iterator[Piece] | None:
    """None if the stream is no document's main one."""
    if name == _WORD_STREAM:
        return _word(streams, folder)
    if name == _SLIDES_STREAM:
        return _powerpoint(streams, folder)
    if name == "book" and streams.exists(f"{folder}workbook"):  # The same again, for Excel 95.
        return None
    if name in _WORKBOOK_STREAMS:
        return _excel(streams, folder + name)
    if name == _PACKAGED_STREAM:
        return _packaged_file(streams, folder + name)
    if name in _WHOLE_FILE_STREAMS:
        return iter([Source.of_stream("", 0, partial(streams.openstream, folder + name))])
    return None


def _packaged_file(streams: OleFileIO, path: str) -> Iterator[Piece]:
    data = _stream(streams, path)
    header = _PACKAGED_START.match(data)
    if not header:  # A link, or a picture from Paint.
        return
    name = decode(header[1])
    size_at = header.end() + int.from_bytes(header[2], "little")
    (size,) = struct.unpack_from("<I", data, size_at)
    yield name
    yield Source.of_bytes(name, data[size_at + 4 :][:size])


def _stream(streams: OleFileIO, name: str) -> bytes:
    return bytes(streams.openstream(name).read())


def _word(streams: OleFileIO, folder: str) -> Iterator[str]:
    """The body, then notes, headers, comments and text boxes."""
    document = _stream(streams, folder + _WORD_STREAM)
    version, flags = struct.unpack_from("<2xH6xH", document)
    if flags & _IS_ENCRYPTED:
        raise Refused(FileState.ENCRYPTED)
    if version < _WORD_97:
        start, end = struct.unpack_from("<II", document, 0x18)
        is_from_mac = document[0x12] == 1
        written = document[start:end].decode("mac_roman" if is_from_mac else "cp1252", "replace")
    else:
        table = _stream(streams, folder + ("1Table" if flags & _USES_SECOND_TABLE else "0Table"))
        written = "".join(_word_pieces(document, table))
    yield _FIELD_INSTRUCTION.sub("", written).replace("\x15", "").translate(_MARKS)


def _word_pieces(document: bytes, table: bytes) -> Iterator[str]:
    """Word scatters text through the document, and a table lists the pieces in reading order."""
    (position,) = struct.unpack_from("<I", document, _PIECE_TABLE_POINTER)
    while table[position] == _FORMATTING_BLOCK:
        position += 3 + struct.unpack_from("<H", table, position + 1)[0]
    (size,) = struct.unpack_from("<I", table, position + 1)
    count = (size - 4) // 12
    bounds = struct.unpack_from(f"<{count + 1}I", table, position + 5)
    descriptors = position + 5 + 4 * len(bounds)
    total = 0
    for number in range(count):
        length = max(0, bounds[number + 1] - bounds[number])
        (start,) = struct.unpack_from("<2xI", table, descriptors + 8 * number)
        if start & _IS_ONE_BYTE_TEXT:
            start = (start - _IS_ONE_BYTE_TEXT) // 2
            yield document[start : start + length].decode("cp1252", "replace")
        else:
            yield document[start : start + 2 * length].decode("utf-16-le", "replace")
        total += length
        if total > 2 * limits.MAX_CHARACTERS:  # Still past the limit once instructions are removed.
            return


def _powerpoint(streams: OleFileIO, folder: str) -> Iterator[Piece]:
    user_stream = f"{folder}Current User"
    user = _stream(streams, user_stream) if streams.exists(user_stream) else b""
    if user[12:16] == _ENCRYPTED_TOKEN:
        raise Refused(FileState.ENCRYPTED)
    records = _stream(streams, folder + _SLIDES_STREAM)
    objects = []
    position = 0
    while position + _RECORD_HEADER.size <= len(records):
        options, kind, size = _RECORD_HEADER.unpack_from(records, position)
        position += _RECORD_HEADER.size
        is_container = options & _HOLDS_RECORDS == _HOLDS_RECORDS
        if is_container and kind not in (_MASTER_SLIDE, _PROGRAM_TAGS):
            continue  # Its first record comes next.
        if kind in (_TWO_BYTE_TEXT, _ONE_BYTE_TEXT, _STRING):
            encoding = "cp1252" if kind == _ONE_BYTE_TEXT else "utf-16-le"
            written = records[position : position + size].decode(encoding, "replace")
            yield from written.splitlines()
        elif kind == _EMBEDDED_OBJECT and options & _IS_COMPRESSED:  # Its length comes first.
            objects.append(
                Source("", 0, partial(inflated, [records[position + 4 : position + size]]))
            )
        position += size
    yield from objects


def _excel(streams: OleFileIO, path: str) -> Iterator[Piece]:
    data = _stream(streams, path)
    try:
        book = xlrd.open_workbook(
            file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
    except xlrd.biffh.XLRDError as error:
        state = FileState.ENCRYPTED if "encrypted" in str(error) else FileState.DAMAGED
        raise Refused(state) from None
    for sheet in book.sheets():
        rows = ([_excel_cell(book, cell) for cell in row] for row in sheet.get_rows())
        yield Sheet(sheet.name, rows)
    if book.biff_version >= _EXCEL_97:
        yield from _excel_text_boxes(data)


def _excel_text_boxes(records: bytes) -> Iterator[str]:
    """The library reads them, but keeps only some."""
    position = length = 0
    text = ""
    while position + _EXCEL_RECORD_HEADER.size <= len(records):
        kind, size = _EXCEL_RECORD_HEADER.unpack_from(records, position)
        start = position + _EXCEL_RECORD_HEADER.size
        position = start + size
        if kind == _TEXT_BOX:
            text, length = "", int.from_bytes(records[start + 10 : start + 12], "little")
        elif kind == _CONTINUATION and size and length:
            encoding = "utf-16-le" if records[start] else "latin-1"
            text += records[start + 1 : position].decode(encoding, "replace")
            if len(text.encode("utf-16-le")) >= 2 * length:
                yield text
                length = 0


def _excel_cell(book: xlrd.book.Book, cell: xlrd.sheet.Cell) -> Cell:
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return StyledCell(bool(cell.value))
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return str(xlrd.error_text_from_code.get(int(cell.value), "#N/A"))
    if cell.ctype not in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
        return str(cell.value)
    number = float(cell.value)
    listed = book.format_map.get(book.xf_list[cell.xf_index or 0].format_key)
    style = (listed and listed.format_str) or "General"
    if style.lower().startswith("[h") and abs(number) < _DAYS_TO_YEAR_9999:
        return StyledCell(timedelta(days=number), style)
    if cell.ctype == xlrd.XL_CELL_DATE and 0 <= number < _DAYS_TO_YEAR_9999:
        return StyledCell(xlrd.xldate_as_datetime(number, book.datemode), style)
    return StyledCell(number, style)
