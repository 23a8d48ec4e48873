"""Word, PowerPoint and OpenDocument files: zipped XML, in which a word may span many elements."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import IO
from xml.parsers import expat
from zipfile import ZipFile

from mailspur.documents import limits
from mailspur.documents.outcome import Refused
from mailspur.model import FileState

WORKBOOK = "xl/workbook.xml"

_OFFICE_PARTS = re.compile(
    r"word/(document|header|footer|footnotes|endnotes|comments)\d*\.xml"
    r"|ppt/(slides|notesSlides|comments)/\w+\.xml"
    r"|xl/(comments/?|drawings/)\w+\.xml"
    r"|\w+/(diagrams/data|charts/chart)\d*\.xml"
)
_BREAKS = {
    "p",
    "h",
    "br",
    "cr",
    "tab",
    "s",
    "line-break",
    "noBreakHyphen",
    "note-citation",
    "comment",
}
_CHUNK = 65_536
_LONGEST_TAG = 10_000_000  # Expat scans an unfinished tag again with every chunk.


def text(package: ZipFile) -> Iterator[str]:
    """Of an Excel workbook, only what is not in cells: comments, text boxes and diagrams."""
    names = package.namelist()
    parts: list[str]
    if "content.xml" in names:
        if b"encryption-data" in package.read("META-INF/manifest.xml"):
            raise Refused(FileState.ENCRYPTED)
        parts = [name for name in ("content.xml", "styles.xml") if name in names]
        text_elements = {"p", "h"}
    else:
        parts = [name for name in names if _OFFICE_PARTS.fullmatch(name)]
        text_elements = {"t"}
    if not parts and WORKBOOK not in names:
        raise Refused(FileState.ENCRYPTED if "encrypted-package" in names else FileState.DAMAGED)
    for name in parts:
        with package.open(name) as part:
            yield from _Reader(text_elements).read(part)


def _cell_value(attributes: dict[str, str]) -> str:
    """What an OpenDocument cell stores, beside the text that its author saw."""
    return attributes.get("office:date-value", "")[:10] or attributes.get("office:value", "")


class _Reader:
    """Collects the text inside the elements named in `text_elements`."""

    def __init__(self, text_elements: set[str]) -> None:
        self._text_elements = text_elements
        self._depth = 0
        self._pieces: list[str] = []
        self._cell_value = ""  # Of the open cell, unless its text turns out to be the same.

    def read(self, part: IO[bytes]) -> Iterator[str]:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._characters
        parser.EntityDeclHandler = self._entity
        unfinished: list[str] = []  # The last line, whose last word may go on.
        length = 0
        while chunk := part.read(_CHUNK):
            parser.Parse(chunk)
            lines, line_break, rest = "".join(self._pieces).rpartition("\n")
            self._pieces.clear()
            if line_break:
                yield "".join([*unfinished, lines])
                unfinished, length = [], 0
            unfinished.append(rest)
            length += len(rest)
            unparsed_bytes = part.tell() - parser.CurrentByteIndex
            if length > limits.MAX_CHARACTERS or unparsed_bytes > _LONGEST_TAG:
                yield "".join(unfinished)
                raise Refused(FileState.TOO_LARGE)
        parser.Parse(b"", True)
        yield "".join(unfinished + self._pieces)

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        name = name.rpartition(":")[2]
        if name in self._text_elements:
            self._depth += 1
        if name in _BREAKS:
            self._pieces.append("\n")
        if name == "table-cell":
            self._cell_value = _cell_value(attributes)

    def _end(self, name: str) -> None:
        name = name.rpartition(":")[2]
        if name in self._text_elements:
            self._depth -= 1
        if name == "table-cell":
            self._pieces.append(f"\n{self._cell_value}\n")
        if name in _BREAKS:
            self._pieces.append("\n")

    def _characters(self, text: str) -> None:
        if self._depth:
            self._pieces.append(text)
            if text == self._cell_value:
                self._cell_value = ""

    def _entity(self, *_: object) -> None:
        raise Refused(FileState.DAMAGED)  # No office program declares entities; a bomb does.
