"""Word, PowerPoint and OpenDocument files: XML in a zip, where a word may be split across any number of runs."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import IO
from xml.parsers import expat
from zipfile import ZipFile

from mailspur.documents import cells
from mailspur.documents.limits import Refused

_OFFICE_PARTS = re.compile(
    r"word/(document|header|footer|footnotes|endnotes|comments)\d*\.xml|ppt/(slides|notesSlides)/\w+\.xml"
)
_BREAKS = {"p", "h", "br", "cr", "tab", "s", "line-break", "noBreakHyphen", "note-citation"}
_CHUNK = 65_536


def text(package: ZipFile) -> Iterator[str]:
    names = package.namelist()
    parts: list[str]
    if "content.xml" in names:
        if b"encryption-data" in package.read("META-INF/manifest.xml"):
            raise Refused("encrypted")
        parts, holders = [name for name in ("content.xml", "styles.xml") if name in names], {"p", "h"}
    else:
        parts, holders = [name for name in names if _OFFICE_PARTS.fullmatch(name)], {"t"}
    if not parts:
        raise Refused("damaged" if "encrypted-package" not in names else "encrypted")
    for name in parts:
        with package.open(name) as part:
            yield from _Reader(holders).read(part)


class _Reader:
    """Collects the text inside the elements named in `holders`."""

    def __init__(self, holders: set[str]) -> None:
        self._holders = holders
        self._depth = 0
        self._pieces: list[str] = []

    def read(self, part: IO[bytes]) -> Iterator[str]:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._characters
        parser.EntityDeclHandler = self._entity
        unfinished = ""
        while chunk := part.read(_CHUNK):
            parser.Parse(chunk)
            lines, _, unfinished = (unfinished + "".join(self._pieces)).rpartition("\n")
            self._pieces.clear()
            yield lines
        parser.Parse(b"", True)
        yield unfinished + "".join(self._pieces)

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        name = name.rpartition(":")[2]
        self._depth += name in self._holders
        if name in _BREAKS:
            self._pieces.append("\n")
        # A cell holds its text as its author saw it, and its value for other ways of writing it.
        if value := attributes.get("office:value"):
            self._pieces.append(f"\n{cells.shown(float(value), '0.00')}\n")
        if day := re.match(r"(\d{4})-(\d\d)-(\d\d)", attributes.get("office:date-value", "")):
            self._pieces.append(f"\n{day[0]} {day[3]}/{day[2]}/{day[1]}\n")

    def _end(self, name: str) -> None:
        name = name.rpartition(":")[2]
        self._depth -= name in self._holders
        if name in _BREAKS:
            self._pieces.append("\n")

    def _characters(self, text: str) -> None:
        if self._depth:
            self._pieces.append(text)

    def _entity(self, *_: object) -> None:
        raise Refused("damaged")  # No office program declares entities; a bomb does.
