"""Microsoft Office since 2007, and OpenDocument: packages of zipped XML.

Only Excel's cells are left to a library. python-docx and python-pptx need lxml, which is compiled,
and odfpy is no longer maintained.
"""

from __future__ import annotations

import html
import re
import shutil
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import repeat
from tempfile import TemporaryFile
from typing import IO, Any
from xml.etree.ElementTree import Element, XMLPullParser
from xml.parsers import expat
from zipfile import ZipFile

from mailspur.documents import limits
from mailspur.documents.cells import MAX_COLUMNS, MAX_ROWS, Cell, Sheet, StyledCell
from mailspur.documents.pieces import OpenFile, Piece, Refused, Section, Source
from mailspur.model import FileState

_WORKBOOK = "xl/workbook.xml"
_MAIN_PARTS = {_WORKBOOK, "word/document.xml", "ppt/presentation.xml"}
_OPEN_DOCUMENT_PARTS = {"content.xml", "META-INF/manifest.xml"}
_BODY_PARTS = re.compile(r"word/document\d*\.xml|ppt/slides/\w+\.xml")
_ASIDE_PARTS = re.compile(
    r"word/(header|footer|footnotes|endnotes|comments)\d*\.xml"
    r"|ppt/(notesSlides|comments)/[\w-]+\.xml"
    r"|xl/(comments/?|threadedComments/)\w*\.xml"
    r"|(\w+/)?\w+/(diagrams/data\d*|charts/chart\w*|drawings/\w+)\.xml"
)
_OBJECT_PARTS = re.compile(r".+/content\.xml")  # OpenDocument's charts and inner documents.
# Embedded objects, and the pages that Word takes in as they are, which it calls chunks.
_ENCLOSED_FILES = re.compile(
    r"(?!.*\.rels$)(.*embeddings/.+|.*chunk[^/]*|.*\.(x?html?|mht|mhtml|rtf|txt|docx)|Object ?\d+)",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"\d+")
_SHEET_PARTS = re.compile(r"xl/worksheets/\w+\.xml")
_SHEET_HEADER = re.compile(rb"<(?:\w+:)?(?:odd|even|first)(?:Header|Footer)\b[^<>]*>([^<]+)")
_HEADER_CODE = re.compile(r'(?<!&)&(?:"[^"]*"|K[\w+-]{6}|\d+|[A-Z])')  # A font, a page's number…
# Strict Open XML is the usual kind under other namespaces.
_STRICT_NAMESPACE = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")
_USUAL_NAMESPACE = rb"http://schemas.openxmlformats.org/\1/2006/"

# The elements that hold text: in documents, in comments, and in the labels of charts.
_MICROSOFT_TEXT = ("t", "text", "v", "strDim")
_OPEN_DOCUMENT_TEXT = ("p", "h")
# What no page shows: a copy for older programs, a chart's raw numbers, a comment's author and date.
_UNSEEN = {"mc:Fallback", "w:moveFrom", "c:numCache", "dc:creator", "dc:date", "meta:date-string"}
# The elements that end a word: those of both formats, of Microsoft's, and of OpenDocument.
_BREAKS = {
    *("p", "tab"),
    *("br", "cr", "noBreakHyphen", "comment", "threadedComment", "cm", "v", "pt"),
    *("h", "s", "line-break", "note-citation", "frame", "title", "desc", "annotation"),
}
_BLANK_LINES = re.compile(r"\n{3,}")
_CHUNK = 65_536
_LONGEST_TAG = 10_000_000  # Expat scans an unfinished tag again with every chunk.

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_ROW = f"{_TABLE}table-row"
_COLUMNS_REPEATED = f"{_TABLE}number-columns-repeated"
_SPACES = {f"{_TEXT}s": " ", f"{_TEXT}tab": "\t", f"{_TEXT}line-break": "\n"}
_VALUES = [_OFFICE + name for name in ("string-value", "value", "date-value", "boolean-value")]
_PARAGRAPHS = (f"{_TEXT}p", f"{_TEXT}h")


def is_package(archive: ZipFile) -> bool:
    names = set(map(_with_slashes, archive.namelist()))
    return bool(names & _MAIN_PARTS) or names >= _OPEN_DOCUMENT_PARTS


def read(file: OpenFile) -> Iterator[Piece]:
    with ZipFile(file.stream) as package:
        # `zipfile` stops at a member's declared size, so these figures can be trusted.
        file.allowance.take_bytes(sum(member.file_size for member in package.infolist()))
        if not _is_unusual(package):
            yield from _pieces(package, file)
            return
        with TemporaryFile() as copy:
            _write_usual_form(package, copy)
            with ZipFile(copy) as usual:
                yield from _pieces(usual, replace(file, stream=copy))


def _is_unusual(package: ZipFile) -> bool:
    names = package.namelist()
    if any("\\" in name for name in names):  # As some Windows libraries write them.
        return True
    # Only the reader of workbooks looks at namespaces, which a part declares at its start.
    return _WORKBOOK in names and bool(_STRICT_NAMESPACE.search(_start_of(package, _WORKBOOK)))


def _write_usual_form(package: ZipFile, copy: IO[bytes]) -> None:
    with ZipFile(copy, "w") as usual:
        for name in package.namelist():
            with package.open(name) as part, usual.open(_with_slashes(name), "w") as rewritten:
                rewritten.write(_STRICT_NAMESPACE.sub(_USUAL_NAMESPACE, part.read(_CHUNK)))
                shutil.copyfileobj(part, rewritten)


def _with_slashes(path: str) -> str:
    return path.replace("\\", "/")


def _start_of(package: ZipFile, name: str) -> bytes:
    with package.open(name) as part:
        return part.read(_CHUNK)


def _pieces(package: ZipFile, file: OpenFile) -> Iterator[Piece]:
    """`package` is `file`, opened."""
    names = sorted(package.namelist(), key=_in_numbers_order)
    if "content.xml" in names:
        yield from _open_document(package, file.laid_out)
    else:
        yield from _microsoft_document(package, names, file.stream)
    for name in filter(_ENCLOSED_FILES.fullmatch, names):
        if size := package.getinfo(name).file_size:
            file_name = "" if name.endswith(".bin") else name  # An object, such as an equation.
            yield Source.of_stream(file_name, size, partial(package.open, name))


def _in_numbers_order(name: str) -> str:
    """Slide 2 comes before slide 10."""
    return _NUMBER.sub(lambda number: number[0].zfill(9), name)


def _microsoft_document(package: ZipFile, names: list[str], stream: IO[bytes]) -> Iterator[Piece]:
    bodies = list(filter(_BODY_PARTS.fullmatch, names))
    asides = list(filter(_ASIDE_PARTS.fullmatch, names))
    if _WORKBOOK in names:
        yield from _workbook(stream)
        yield from _sheet_headers(package)
        asides.sort(key=lambda name: "threaded" not in name)
    elif not bodies and not asides:
        raise Refused(FileState.ENCRYPTED if "encrypted-package" in names else FileState.DAMAGED)
    for name in bodies:
        yield from _TextInside(_MICROSOFT_TEXT).read(package, name)
    threads: set[str] = set()
    for name in asides:
        yield Section(_TextInside(_MICROSOFT_TEXT, threads=threads).read(package, name))


def _sheet_headers(package: ZipFile) -> Iterator[str]:
    """And footers. They follow a sheet's rows, where the library stops."""
    written = []
    for member in package.infolist():
        if _SHEET_PARTS.fullmatch(member.filename):
            with package.open(member) as part:
                part.seek(max(0, member.file_size - _CHUNK))
                written += _SHEET_HEADER.findall(part.read())
    for header in dict.fromkeys(written):
        yield _HEADER_CODE.sub(" ", html.unescape(header.decode(errors="replace"))).strip()


def _workbook(stream: IO[bytes]) -> Iterator[Sheet]:
    from openpyxl import load_workbook  # Slow to import, and of no use to other documents.

    for sheet in load_workbook(stream, read_only=True, data_only=True, keep_links=False).worksheets:
        sheet.reset_dimensions()  # Exports often declare a wrong size.
        yield Sheet(sheet.title, (list(map(_workbook_cell, row)) for row in sheet.iter_rows()))


def _workbook_cell(cell: Any) -> Cell:
    value = cell.value
    if value is None or isinstance(value, str):
        return value or ""
    return StyledCell(value, cell.number_format)


def _open_document(package: ZipFile, laid_out: bool) -> Iterator[Piece]:
    if b"encryption-data" in package.read("META-INF/manifest.xml"):
        raise Refused(FileState.ENCRYPTED)
    names = package.namelist()
    media_type = _start_of(package, "mimetype") if "mimetype" in names else b""
    is_spreadsheet = b"opendocument.spreadsheet" in media_type
    if is_spreadsheet and laid_out:  # A search needs no rows, and they nearly treble the time.
        yield from _OpenSpreadsheet(package).pieces()
    else:
        body = _TextInside(_OPEN_DOCUMENT_TEXT, table_names=is_spreadsheet)
        yield from body.read(package, "content.xml")
    for name in names:
        if name == "styles.xml" or _OBJECT_PARTS.fullmatch(name):  # The first has the headers.
            yield Section(_TextInside(_OPEN_DOCUMENT_TEXT).read(package, name))


def _parsed_chunks(package: ZipFile, name: str, parser: expat.XMLParserType) -> Iterator[bytes]:
    """Each chunk of a part, once the parser has had it and found it harmless."""
    parser.EntityDeclHandler = _refuse_entity
    with package.open(name) as part:
        while chunk := part.read(_CHUNK):
            parser.Parse(chunk)
            yield chunk
            if part.tell() - parser.CurrentByteIndex > _LONGEST_TAG:
                raise Refused(FileState.TOO_LARGE)
    parser.Parse(b"", True)
    yield b""  # Expat may have held something back until then.


def _refuse_entity(*_: object) -> None:
    raise Refused(FileState.DAMAGED)  # No office program declares entities; a bomb does.


def _tidy(pieces: list[str]) -> Iterator[str]:
    if text := _BLANK_LINES.sub("\n\n", "".join(pieces)).strip("\n"):
        yield text


class _TextInside:
    """Collects the text inside the named elements, of which one word may span many."""

    def __init__(
        self,
        elements: tuple[str, ...],
        *,
        table_names: bool = False,
        threads: set[str] | None = None,
    ) -> None:
        self._elements = elements
        self._table_names = table_names
        # The ids of Excel's threaded comments. It repeats each as a note, after a long warning.
        self._threads = set() if threads is None else threads
        self._depth = 0
        self._unseen_depth = 0
        self._found: list[str] = []
        # What a cell of an OpenDocument table stores, unless its text turns out to be the same.
        self._cell_value = ""

    def read(self, package: ZipFile, name: str) -> Iterator[str]:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._characters
        unfinished: list[str] = []  # The last line, whose last word may go on.
        length = 0
        try:
            for _ in _parsed_chunks(package, name, parser):
                lines, line_break, rest = "".join(self._found).rpartition("\n")
                self._found.clear()
                if line_break:
                    yield from _tidy([*unfinished, lines])
                    unfinished, length = [], 0
                unfinished.append(rest)
                length += len(rest)
                if length > limits.MAX_CHARACTERS:
                    raise Refused(FileState.TOO_LARGE)
        except Refused:  # What was read is kept.
            yield from _tidy(unfinished)
            raise
        yield from _tidy(unfinished)

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        if self._unseen_depth or name in _UNSEEN or attributes.get("xr:uid") in self._threads:
            self._unseen_depth += 1
            return
        name = name.rpartition(":")[2]
        if name in self._elements:
            self._depth += 1
        if name in _BREAKS:
            self._found.append("\n")
        if name == "table-cell":
            day = attributes.get("office:date-value", "")[:10]
            self._cell_value = day or attributes.get("office:value", "")
        elif name == "table" and self._table_names:
            self._found.append(f"{attributes.get('table:name', '')}\n")
        elif name == "textpath":  # WordArt, or a watermark.
            self._found.append(f"\n{attributes.get('string', '')}\n")
        elif name == "threadedComment":
            self._threads.add(attributes.get("id", ""))

    def _end(self, name: str) -> None:
        if self._unseen_depth:
            self._unseen_depth -= 1
            return
        name = name.rpartition(":")[2]
        if name in self._elements:
            self._depth -= 1
        if name == "table-cell":
            self._found.append(f"\n{self._cell_value}\n")
        if name in _BREAKS:
            self._found.append("\n")

    def _characters(self, text: str) -> None:
        if self._depth and not self._unseen_depth:
            self._found.append(text)
            if text == self._cell_value:
                self._cell_value = ""


class _OpenSpreadsheet:
    """Each sheet's rows as they are parsed, and then its comments and text boxes."""

    def __init__(self, package: ZipFile) -> None:
        self._events = self._parse(package)
        self._asides: list[str] = []

    def pieces(self) -> Iterator[Piece]:
        for event, element in self._events:
            if event == "start" and element.tag == f"{_TABLE}table":
                yield Sheet(element.get(f"{_TABLE}name", ""), self._rows(element))
                self._keep_asides(element)  # Those that are tied to no cell.
        yield from self._asides

    def _parse(self, package: ZipFile) -> Iterator[Any]:
        tree: XMLPullParser[Element] = XMLPullParser(("start", "end"))
        for chunk in _parsed_chunks(package, "content.xml", expat.ParserCreate()):
            tree.feed(chunk)
            yield from tree.read_events()
        tree.close()
        yield from tree.read_events()

    def _rows(self, table: Element) -> Iterator[list[str]]:
        empty_rows = 0  # Held back, since a sheet often ends with a million of them.
        room = MAX_ROWS  # Past it, no row is repeated.
        for event, element in self._events:
            if element is table:
                return
            if element.tag == _ROW and event == "end":
                count = min(int(element.get(f"{_TABLE}number-rows-repeated", 1)), max(room, 1))
                room -= count
                if row := self._cells(element):
                    yield from repeat([], empty_rows)
                    yield from repeat(row, count)
                    empty_rows = 0
                else:
                    empty_rows += count
                element.clear()

    def _cells(self, row: Element) -> list[str]:
        cells: list[str] = []
        column = 0
        for element in row:
            count = int(element.get(_COLUMNS_REPEATED, 1))
            end = min(column + count, MAX_COLUMNS)
            if cell := self._cell(element):
                cells += [""] * (column - len(cells)) + [cell] * (end - column)
            column = end
        return cells

    def _cell(self, cell: Element) -> str:
        lines = []
        for child in cell:
            if child.tag in _PARAGRAPHS:
                lines.append(_paragraph(child))
            else:
                self._keep_asides(child)
        # Some libraries write a value and no text.
        return "\n".join(lines) or next(filter(None, map(cell.get, _VALUES)), "")

    def _keep_asides(self, holder: Element) -> None:
        self._asides += [_paragraph(each) for each in holder.iter() if each.tag in _PARAGRAPHS]


def _paragraph(paragraph: Element) -> str:
    if len(paragraph) == 0:
        return paragraph.text or ""
    for element in paragraph.iter():
        if element.tag in _SPACES:
            element.text = _SPACES[element.tag]
    return "".join(paragraph.itertext())
